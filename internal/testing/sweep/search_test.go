//go:build unix

package sweep

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"time"
)

// An arg is one argument. The zero arg stands for one that is left out.
type arg struct {
	text  string
	build func() any // for a call from Go; it makes a fresh value, since calls may change it
}

// A slot is a parameter, which draws its arguments.
type slot struct {
	optional bool
	draw     func(d *dice, extreme bool) arg
}

// A target is a function, a method or a form of statement.
type target struct {
	name  string
	slots func() []slot
	spell func(args []arg) string
	call  func(w *worker, args []arg) error // it panics on a finding

	patience time.Duration // until a call is canceled, or 0 for the default
}

// dice make the choices for one target.
type dice struct {
	*rand.Rand
	words []string // what the target's errors have quoted, such as the names of its modes
}

func pick[T any](d *dice, from []T) T { return from[d.IntN(len(from))] }

var quoted = regexp.MustCompile(`'(\w{1,24})'`)

// explore makes so many calls. Random arguments seldom get past a function's first checks,
// so most calls are small changes to one that succeeded.
func explore(t target, d *dice, calls int, try func(args []arg) error) {
	slots := t.slots()
	if len(slots) == 0 {
		calls = 1
	}
	var succeeded [][]arg
	for range calls {
		var args []arg
		if len(succeeded) == 0 || d.IntN(8) == 0 {
			args = fresh(d, slots)
		} else {
			args = mutated(d, slots, pick(d, succeeded))
		}
		err := try(args)
		if err == nil {
			succeeded = append(succeeded, args)
			continue
		}
		for _, match := range quoted.FindAllStringSubmatch(err.Error(), 20) {
			if !slices.Contains(d.words, match[1]) {
				d.words = append(d.words, match[1])
			}
		}
	}
}

func fresh(d *dice, slots []slot) []arg {
	args, alike := make([]arg, len(slots)), d.IntN(3) == 0
	seed := d.Uint64()
	for i, s := range slots {
		switch {
		case s.optional && d.IntN(len(slots)) > 0:
		case alike:
			args[i] = s.draw(d.replay(seed), seed%4 == 0)
		default:
			args[i] = s.draw(d, d.IntN(8) == 0)
		}
	}
	return args
}

func mutated(d *dice, slots []slot, base []arg) []arg {
	args, seed := slices.Clone(base), d.Uint64()
	for range 1 + d.IntN(4)/3 {
		i := d.IntN(len(slots))
		if d.IntN(3) == 0 {
			i = d.IntN(min(2, len(slots)))
		}
		args[i] = slots[i].draw(d.replay(seed), d.IntN(4) > 0)
	}
	return args
}

// replay returns dice that fall alike for one seed, so that several slots get one value.
func (d *dice) replay(seed uint64) *dice { return &dice{rand.New(rand.NewPCG(seed, 0)), d.words} }
