//go:build unix

package sweep

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

// callInScope is callGo on arrays of a scope. Once that is released and its memory overwritten, each
// result must show what it showed or else fail, and the same call must fail.
func callInScope(w *worker, fn reflect.Value, args []arg) error {
	core.SetScrubbing(true)
	defer core.SetScrubbing(false)
	scope := core.NewScope(core.StartRun(w.ctx, 0), memoryLimit)
	defer scope.Release()
	current = scope.Env()
	in, results, err := invoke(fn, args)
	if err != nil {
		return err
	}
	before := show(results)
	scope.Release()
	if after := show(results); after != before && !strings.Contains(after, "released") && w.ctx.Err() == nil {
		panic(fmt.Sprintf("a result outlives its scope: %.80s became %.80s", before, after))
	}
	if slices.ContainsFunc(in[:min(len(in), 1)], isReleased) {
		if _, err := call(fn, in); err == nil {
			panic("it takes an array of a released scope")
		}
	}
	return nil
}

func isReleased(v reflect.Value) bool {
	a, ok := v.Interface().(*np.Array)
	return ok && errors.Is(np.Try(func() { a.NDim() }), np.ErrValue)
}

// show prints the results that are small, following one pointer.
func show(results []reflect.Value) string {
	var text strings.Builder
	for _, v := range results {
		err := np.Try(func() {
			if a, ok := v.Interface().(*np.Array); ok && a != nil && a.Size() > 1000 || v.Kind() == reflect.Slice && v.Len() > 1000 {
				return
			}
			fmt.Fprintln(&text, v)
		})
		fmt.Fprintln(&text, err)
	}
	return text.String()
}
