package linalg_test

import (
	"errors"
	"testing"

	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func TestWorkingMemoryReturnsToTheScope(t *testing.T) {
	x, indefinite := np.FromSlice([]float64{1, 2, 4}), np.FromSlice([]float64{1, 2, 2, 1}, 2, 2)
	for name, call := range map[string]func(np.Option){
		"roots":   func(in np.Option) { np.Roots(x, in) },
		"polyfit": func(in np.Option) { np.PolyFit(x, x, 1, in) },
		"a failed cholesky": func(in np.Option) {
			if _, err := linalg.Cholesky(indefinite, in); err == nil || errors.Is(err, np.ErrMemory) {
				panic(err)
			}
		},
	} {
		scope := np.NewScope(np.WithMemoryLimit(1 << 20))
		if err := np.Try(func() {
			for range 200 {
				call(np.WithScope(scope))
			}
		}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		scope.Release()
	}
}
