package np_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func ExampleMap() {
	x := np.Arange(0, 4, 1).Reshape(2, 2)
	fmt.Println(np.Map(math.J0, x.T(), np.WithParallel()))
	fmt.Println(np.Map(strings.ToUpper, []string{"a", "bc"}))
	fmt.Println(np.Map(func(p [2]int) [3]int { return [3]int{p[0], p[1], p[0] + p[1]} }, x))
	// Output:
	// [[ 1.          0.22389078]
	//  [ 0.76519769 -0.26005195]]
	// ['A' 'BC']
	// [[0 1 1]
	//  [2 3 5]]
}

func TestMapUsesThreadsOnlyWhenAllowed(t *testing.T) {
	defer np.SetThreads(np.SetThreads(4))
	for _, allowed := range []bool{false, true} {
		var running, together atomic.Int32
		slow := func(x int) float32 {
			if running.Add(1) > 1 {
				together.Add(1)
			}
			time.Sleep(200 * time.Microsecond)
			running.Add(-1)
			return float32(x) / 2
		}
		var option np.Option
		if allowed {
			option = np.WithParallel()
		}
		x := np.Arange(0, 100, 1)
		if got := np.Map(slow, x, option); !identical(got, x.AsType(dtype.Float32).Div(2)) || together.Load() > 0 != allowed {
			t.Errorf("allowed: %v; %d calls overlapped, and gave %v", allowed, together.Load(), got)
		}
	}
}

func TestMapFailures(t *testing.T) {
	if err := np.Try(func() { np.Map(func(x int) int { return x }, 1.5) }); !errors.Is(err, np.ErrCast) {
		t.Errorf("a float as an int: %v", err)
	}
	if got := np.Map(strings.ToUpper, np.Zeros(dtype.Str(2), 0, 3)); fmt.Sprint(got.Shape()) != "[0 3]" {
		t.Errorf("no elements give %#v", got)
	}
	defer func() {
		if r := recover(); r != "mine" {
			t.Errorf("recovered %v", r)
		}
	}()
	np.Map(func(x int) int {
		if x == 900_000 {
			panic("mine")
		}
		return x
	}, np.Arange(0, 1_000_000, 1), np.WithParallel())
}

func TestMapConvertsAsValuesDoes(t *testing.T) {
	for name, f := range map[string]func(){
		"300 as an int8":     func() { np.Map(func(x int8) int8 { return x }, []int{1, 300}) },
		"-1 as a uint":       func() { np.Map(func(x uint) uint { return x }, []int{-1}) },
		"1e300 as a float32": func() { np.Map(func(x float32) float32 { return x }, []float64{1e300}) },
	} {
		if err := np.Try(f); !errors.Is(err, np.ErrOverflow) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got := np.Map(func(x uint8) uint8 { return x + 1 }, []int{1, 200}); fmt.Sprint(got) != "[  2 201]" {
		t.Errorf("integers that fit give %v", got)
	}
}
