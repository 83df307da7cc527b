package core

import (
	"testing"

	"github.com/numjit/numjit/dtype"
)

func TestPoolReusesOnlyWhatASweepFoundDead(t *testing.T) {
	const n = 1 << 12
	for _, c := range []struct {
		name             string
		viewed, complete bool
		reused           bool
	}{
		{name: "dead", complete: true, reused: true},
		{name: "alive through a view of its last element", viewed: true, complete: true},
		{name: "not seen by a scan that gave up"},
	} {
		env := &Env{Pool: new(Pool)}
		first := Zeros(env, dtype.Int64, []int{n}, nil)
		Elements[int64](first)[n-1] = 7
		env.Pool.Sweep(func(live func(uintptr)) bool {
			if c.viewed {
				live(uintptr(first.Slice(0, n-1, 1, 1).Data()))
			}
			return c.complete
		})
		second := Zeros(env, dtype.Int64, []int{n}, nil)
		if reused := second.Data() == first.Data(); reused != c.reused {
			t.Errorf("%s: reused is %v", c.name, reused)
		}
		if Elements[int64](second)[n-1] != 0 {
			t.Errorf("%s: new zeros hold an old element", c.name)
		}
		if third := Zeros(env, dtype.Int64, []int{n}, nil); third.Data() == second.Data() {
			t.Errorf("%s: one buffer was issued twice", c.name)
		}
	}
}
