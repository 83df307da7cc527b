//go:build unix

package jit

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/portable"
	"github.com/numjit/numjit/internal/testing/testkit"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random kernel")
	kernels   = flag.Uint64("kernels", 2000, "how many random kernels to try")
)

// A trial is a random kernel with the operands of one run.
type trial struct {
	*author
	seed       uint64
	rows, cols int
	operands   []placement
}

// A placement is an operand's bytes, from its lowest to its highest.
type placement struct {
	data              []byte
	origin, row, step int
	buffer            int // the operand whose memory it uses
}

func newTrial(seed uint64) *trial {
	a := newAuthor(rand.New(rand.NewPCG(seed, 0)))
	t := &trial{author: a, seed: seed, rows: 1 + a.IntN(3), cols: 1 + a.IntN(pick(a.Rand, 9, 70, 70, 300, 700))}
	for i, operand := range a.kernel.Operands {
		p := placement{step: operand.Step, buffer: i}
		if p.step == ir.AnyStep {
			p.step = (operand.Size + a.IntN(20)) * pick(a.Rand, 1, -1)
		}
		span := (t.cols-1)*max(p.step, -p.step) + operand.Size + a.reach[i]
		p.row = (span + pick(a.Rand, 0, 0, 3, 8)) * pick(a.Rand, 1, 1, -1, 0)
		p.origin = max(0, -p.step*(t.cols-1)) + max(0, -p.row*(t.rows-1))
		p.data = make([]byte, span+(t.rows-1)*max(p.row, -p.row))
		t.fill(&p, i)
		t.operands = append(t.operands, p)
	}
	for _, twin := range a.twins {
		t.operands[twin[1]] = t.operands[twin[0]]
	}
	return t
}

func (t *trial) fill(p *placement, operand int) {
	for _, in := range t.kernel.Body.Insts {
		if in.Op != ir.Load || int(in.Operand) != operand {
			continue
		}
		for i := range t.rows * t.cols {
			bits := randomBits(t.Rand, in.Type)
			if in.Type == ir.Bool {
				bits *= pick[uint64](t.Rand, 1, 2, 128)
			}
			at := p.origin + i/t.cols*p.row + i%t.cols*p.step + int(in.Imm)
			copy(p.data[at:at+in.Type.Size()], binary.LittleEndian.AppendUint64(make([]byte, 0, 8), bits))
		}
	}
}

// An outcome is the status of a run and the bytes of its operands afterwards.
type outcome struct {
	status uint64
	data   [][]byte
}

type runner func(args []ir.Arg, rows, cols int) uint64

// run runs the trial in memory from allocate.
func (t *trial) run(run runner, allocate func(operand, n int) []byte) outcome {
	var result outcome
	args := make([]ir.Arg, len(t.operands))
	for i, p := range t.operands {
		result.data = append(result.data, allocate(p.buffer, len(p.data)))
		if p.buffer != i {
			result.data[i] = result.data[p.buffer]
		}
		copy(result.data[i], p.data)
		args[i] = ir.Arg{Ptr: unsafe.Pointer(&result.data[i][p.origin]), Row: p.row, Step: p.step}
	}
	result.status = run(args, t.rows, t.cols)
	return result
}

// expected is the outcome of the portable back end, without the optimiser.
func (t *trial) expected() outcome {
	return t.run(portable.Compile(t.kernel).Run, func(_, n int) []byte { return make([]byte, n) })
}

func (t *trial) compare(got, want outcome) error {
	if got.status != want.status {
		return fmt.Errorf("status %#x, want %#x", got.status, want.status)
	}
	for i, data := range got.data {
		for at := 0; !bytes.Equal(data, want.data[i]); at += 16 {
			if end := min(at+16, len(data)); !bytes.Equal(data[at:end], want.data[i][at:end]) {
				return fmt.Errorf("x%d at byte %d: % x, want % x", i, at, data[at:end], want.data[i][at:end])
			}
		}
	}
	return nil
}

func (t *trial) String() string {
	return fmt.Sprintf("seed %d, %d rows of %d:\n%s", t.seed, t.rows, t.cols, t.kernel)
}

// fenced returns memory for each operand, between pages that fault.
func fenced(t *testing.T) (areas [ir.MaxOperands][]byte) {
	for i := range areas {
		areas[i] = testkit.Fenced(t, 4<<20)
	}
	return areas
}

func TestBackEndsAgree(t *testing.T) {
	areas := fenced(t)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var current *trial
	defer func() {
		if problem := recover(); problem != nil {
			t.Fatalf("%v\n%s\n%s", problem, current, debug.Stack())
		}
	}()
	atStart := func(operand, n int) []byte { return areas[operand][:n] }
	atEnd := func(operand, n int) []byte { return areas[operand][len(areas[operand])-n:] }
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		current = newTrial(seed)
		if err := current.kernel.Verify(); err != nil {
			t.Fatalf("%v\n%s", err, current)
		}
		want := current.expected()
		for level := range cpu.Supported + 1 {
			p := Compile(current.kernel, level)
			if level != cpu.Portable && p.native == nil {
				t.Fatalf("no %s code for %s", level, current)
			}
			for _, allocate := range []func(int, int) []byte{atStart, atEnd} {
				if err := current.compare(current.run(p.Run, allocate), want); err != nil {
					t.Fatalf("%s: %v\n%s", level, err, current)
				}
			}
		}
	}
}
