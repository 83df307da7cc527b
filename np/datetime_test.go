package np_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/np"
)

func ExampleDatetime64() {
	days := np.Arange(np.Datetime64("2024-02-28", ""), np.Datetime64("2024-03-02", ""))
	noon := days.Add(np.Timedelta64(12, "h"))
	fmt.Println(noon)
	fmt.Println(np.Item[time.Time](noon, 1), np.Item[time.Duration](noon.Sub(days), 0))
	// Output:
	// ['2024-02-28T12' '2024-02-29T12' '2024-03-01T12']
	// 2024-02-29 12:00:00 +0000 UTC 12h0m0s
}

func ExampleBusdayOffset() {
	fmt.Println(np.BusdayOffset("2024-12-24", []int{1, 2, 3}, np.WithHolidays([]string{"2024-12-25"})))
	// Output: ['2024-12-26' '2024-12-27' '2024-12-30']
}

func ExampleDatetimeAsString() {
	instant := np.Datetime64("2024-06-01T23:30", "")
	fmt.Println(np.DatetimeAsString(instant, np.WithTimezone(time.FixedZone("", 2*60*60))))
	// Output: 2024-06-02T01:30+0200
}

func TestUnitCastKernelsAgreeWithTheCalendar(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ticks := []int64{0, -1, chrono.NaT}
	for range 300 {
		ticks = append(ticks, random.Int64N(2e6)-1e6)
	}
	units := []string{"Y", "5M", "W", "D", "15m", "ms"}
	for _, kind := range []string{"M8", "m8"} {
		for i := range len(units) * len(units) {
			from, to := dtype.MustParse(kind+"["+units[i/len(units)]+"]"), dtype.MustParse(kind+"["+units[i%len(units)]+"]")
			for k, got := range np.Values[int64](np.FromSlice(ticks).AsType(from).AsType(to).AsType(dtype.Int64)) {
				if want := chrono.Convert(ticks[k], from, to); got != want {
					t.Fatalf("%d from %v to %v is %d, want %d", ticks[k], from, to, got, want)
				}
			}
		}
	}
}

func TestTimeArithmetic(t *testing.T) {
	spans := np.NewArray([]any{7, -7, "NaT"}, np.WithDType(dtype.Timedelta64(dtype.Second)))
	two := np.Timedelta64(2, "s")
	for want, got := range map[string]*np.Array{
		"[    3    -3 'NaT']": spans.Div(2),
		"[ 3.5 -3.5  nan]":    spans.Div(two),
		"[    1     1 'NaT']": np.Remainder(spans, two),
		"[False  True False]": spans.Less(time.Millisecond),
		"[False False  True]": np.NotEqual(spans, spans),
		"[ 2 -7  2]":          np.Fmin(spans, two),
		"NaT":                 spans.Max(),
		"14 seconds":          np.Abs(spans.Index(np.To(2)).Lazy()).Sum(),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTimeFailures(t *testing.T) {
	huge, day := np.Timedelta64(math.MaxInt64/2+1, "s"), np.Datetime64("2024-06-01", "")
	for i, c := range []struct {
		want error
		f    func()
	}{
		{np.ErrOverflow, func() { huge.Add(huge) }},
		{np.ErrOverflow, func() { huge.Mul(-4) }},
		{np.ErrOverflow, func() { np.BroadcastTo(huge, []int{100}).Sum() }},
		{np.ErrOverflow, func() { huge.AsType(dtype.Timedelta64(dtype.Nanosecond)) }},
		{np.ErrOverflow, func() { np.NewArray(time.Date(1500, 1, 1, 0, 0, 0, 0, time.UTC)) }},
		{np.ErrType, func() { day.Add(day) }},
		{np.ErrCast, func() { day.Add(np.Timedelta64(1, "M")) }},
		{np.ErrValue, func() { np.Datetime64("2023-02-29", "") }},
		{np.ErrValue, func() { np.BusdayOffset(day, 1) }},
	} {
		if err := np.Try(c.f); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}
