package progress

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
)

// ParseBytes reads a size as people write it, such as "256MB" or "1.5 GiB". An i makes the unit a power of 1024.
func ParseBytes(text string) (int, error) {
	number, binary := strings.CutSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B"), "I")
	scale := 1.0
	for i, prefix := range "KMGT" {
		if rest, ok := strings.CutSuffix(number, string(prefix)); ok {
			if number, scale = rest, []float64{1e3, 1e6, 1e9, 1e12}[i]; binary {
				scale = float64(int(1) << (10 * (i + 1)))
			}
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(1 <= n*scale && n*scale < 1<<60) {
		return 0, fault.New(fault.Value, "%q is not a size, such as 256MB or 4GiB", text)
	}
	return int(n * scale), nil
}
