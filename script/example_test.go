package script_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

func ExampleEval() {
	vars := map[string]any{"x": []float64{3, 5, 8}, "y": []float64{4, 12, 15}}
	result, err := script.Eval(context.Background(), "np.sqrt(x*x + y*y)", vars)
	fmt.Println(result, err)
	// Output: [ 5. 13. 17.] <nil>
}

func ExampleProgram_Run() {
	program, err := script.Compile("smooth.py", `
level, smooth = x[0], np.empty_like(x)
for i, v in enumerate(x):
    level += alpha * (v - level)
    smooth[i] = level
print(f"{len(x)} points")
`)
	if err != nil {
		panic(err)
	}
	vars, err := program.Run(context.Background(), map[string]any{"x": []float64{0, 8, 8}, "alpha": 0.5}, script.WithOutput(os.Stdout))
	if err != nil {
		panic(err)
	}
	fmt.Println(np.Values[float64](vars["smooth"].(*np.Array)))
	// Output:
	// 3 points
	// [0 4 6]
}

// A service bounds the time and the memory of its users' formulas.
func Example_limits() {
	for _, formula := range []string{"np.ones(10**9).sum()", "sum(range(10**18))", "x.fill(0)"} {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		_, err := script.Eval(ctx, formula, map[string]any{"x": []int{1, 2}}, script.WithMemoryLimit(64<<20))
		cancel()
		if e, ok := errors.AsType[*script.Error](err); ok {
			fmt.Println(e.Type, errors.Is(err, context.DeadlineExceeded))
		}
	}
	// Output:
	// MemoryError false
	// KeyboardInterrupt true
	// ValueError false
}
