package delimited

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"unsafe"
)

// maxDigits is how many decimal digits always fit in a uint64.
const maxDigits = 19

var (
	powersOfFive = powers(5, 28) // all that fit in 64 bits
	powersOfTen  = powers(10, maxDigits+1)
)

func powers(base uint64, n int) (table [32]uint64) {
	table[0] = 1
	for k := 1; k < n; k++ {
		table[k] = base * table[k-1]
	}
	return table
}

// scanDigits appends the digits from s[i] on to n, which may wrap around, and returns where
// they end. It takes eight at a time.
func scanDigits(s string, i int, n uint64) (_ uint64, end int) {
	for i+8 <= len(s) {
		word := binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s[i:]), 8)) ^ 0x3030303030303030
		count := bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) / 8
		word <<= uint(64 - 8*count)
		word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
		word = (word*100 + word>>16) & 0x0000ffff0000ffff
		word = (word*10000 + word>>32) & 0xffffffff
		n, i = n*powersOfTen[count]+word, i+count
		if count < 8 {
			return n, i
		}
	}
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		n = 10*n + uint64(s[i]-'0')
	}
	return n, i
}

// scanMinus returns 1 if s[i] is a minus, without a branch that data would make unpredictable.
func scanMinus(s string, i int) (n int) {
	if i < len(s) && s[i] == '-' {
		n = 1
	}
	return n
}

// scanInt reads an int64 of up to 18 digits at s[start]. The end is -1 if there is none.
func scanInt(s string, start int) (n int64, end int) {
	minus := scanMinus(s, start)
	magnitude, end := scanDigits(s, start+minus, 0)
	if digits := end - start - minus; digits == 0 || digits >= maxDigits {
		return 0, -1
	}
	return int64(magnitude) * int64(1-2*minus), end
}

// scanFloat reads a decimal number at s[start], correctly rounded. The end is -1 if there is none.
func scanFloat(s string, start int) (x float64, end int) {
	minus := scanMinus(s, start)
	n, end := scanDigits(s, start+minus, 0)
	digits, exponent := end-start-minus, 0
	if end < len(s) && s[end] == '.' {
		first := end + 1
		n, end = scanDigits(s, first, n)
		digits, exponent = digits+end-first, first-end
	}
	if digits == 0 {
		return 0, -1
	}
	if end+1 < len(s) && s[end]|0x20 == 'e' {
		first, negative := end+1, scanMinus(s, end+1)
		if s[first] == '+' || negative == 1 {
			first++
		}
		var power uint64
		if power, end = scanDigits(s, first, 0); end == first || end-first > 8 {
			return 0, -1
		}
		exponent += int(power) * (1 - 2*negative)
	}
	if digits > maxDigits || exponent < -27 || exponent > 27 {
		x, _ = strconv.ParseFloat(s[start:end], 64) // out of range gives an infinity, as it should
		return x, end
	}
	return math.Float64frombits(math.Float64bits(scaled(n, exponent)) | uint64(minus)<<63), end
}

// scaled returns the float64 nearest to n·10^k, where 5^|k| fits in 64 bits.
func scaled(n uint64, k int) float64 {
	if n < 1<<53 && -maxDigits < k && k <= 0 { // both operands are exact
		return float64(int64(n)) / float64(int64(powersOfTen[-k]))
	}
	if n == 0 {
		return 0
	}
	// The top 63 bits or so of n·5^k, with a last bit that stands for all below, round as the whole does.
	shift := bits.LeadingZeros64(n)
	five := powersOfFive[max(k, -k)]
	fiveShift := bits.LeadingZeros64(five)
	n, five = n<<shift, five<<fiveShift
	var top, rest uint64
	var power int
	if k >= 0 {
		top, rest = bits.Mul64(n, five)
		power = 64 - shift - fiveShift
	} else {
		top, rest = bits.Div64(n>>1, n<<63, five)
		power = -63 - shift + fiveShift
	}
	sticky := top & 1
	if rest != 0 {
		sticky = 1
	}
	return float64(int64(top>>1|sticky)) * math.Float64frombits(uint64(1023+power+k+1)<<52)
}
