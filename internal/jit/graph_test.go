package jit

import (
	"flag"
	"fmt"
	"hash/crc64"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/jit/flow"
	"github.com/numjit/numjit/internal/jit/ir"
)

var graphCount = flag.Uint64("graphs", 1000, "how many random graphs to compare")

// A graphRun is all that can be seen of a run: each call, the last exit, and then memory.
type graphRun struct {
	events  []string
	kernels int
	hoisted int // the recorded exit that failed at a loop's entry, or 0
}

// exitValues returns the Args and then the State of an exit. NaNs lose their payloads.
func exitValues(g *ir.Graph, layout *ir.Layout, frame []uint64, exit int) (values []uint64) {
	for i, x := range slices.Concat(g.Exits[exit].Args, g.Exits[exit].State) {
		t := g.Insts[x].Type
		bits := t.Cut(frame[layout.Slots[exit][i]])
		if t == ir.F64 && math.IsNaN(math.Float64frombits(bits)) || t == ir.F32 && math.IsNaN(float64(math.Float32frombits(uint32(bits)))) {
			bits = math.MaxUint64
		}
		values = append(values, bits)
	}
	return values
}

// runGraph plays the part of the tracer. The seed decides the inputs. Exits of g are named by their origin in recorded.
func runGraph(t *testing.T, g, recorded *ir.Graph, level cpu.Level, seed uint64) (run graphRun) {
	code, native := CompileGraph(g, level)
	if native != CapabilitiesOf(level).Native {
		t.Fatalf("%v gave native code: %v", level, native)
	}
	r, frame, sum := rand.New(rand.NewPCG(seed, 1)), slices.Clone(code.Layout().Frame), crc64.MakeTable(crc64.ISO)
	// What the graph may index lies between margins, which must stay as they are.
	buffers := new([len(graphMemories)][4 * 8 * graphItems]byte)
	var pinner runtime.Pinner
	pinner.Pin(buffers)
	defer pinner.Unpin()
	for i := range graphInputs {
		frame[ir.FirstInput+i] = r.Uint64N(pick[uint64](r, 4, 20, 20, 50))
		if i < len(buffers) {
			for at := range buffers[i] {
				buffers[i][at] = pick(r, 0, 0, 1, byte(r.Uint32()))
			}
			frame[ir.FirstInput+i] = uint64(uintptr(unsafe.Pointer(&buffers[i][8*graphItems])))
		}
	}
	frame[ir.FirstInput+len(buffers)] = pick[uint64](r, graphItems, graphItems, graphItems, 20, 12)
	for exit, fuel := 0, pick[uint64](r, 1, 3, 1000); ; {
		frame[ir.FuelSlot] = fuel
		exit = code.Run(frame, exit)
		e, origin := &g.Exits[exit], exit
		if vector, ok := e.Key.(*Program); ok {
			vector.RunColumns(e.Routine.Block, 11, func() {})
			run.kernels++
			continue
		} else if g != recorded {
			origin = e.Origin
		}
		if len(recorded.Exits[origin].State) == 0 {
			continue // a poll
		}
		values := exitValues(g, code.Layout(), frame, exit)
		if e.Name == "" && e.Origin != e.Resume {
			return graphRun{hoisted: origin}
		} else if e.Key == nil {
			run.events = append(run.events, fmt.Sprintf("exit %d with %x", origin, values))
		}
		if e.Name == "" {
			break
		}
		result := crc64.Checksum(fmt.Append(nil, values[:len(e.Args)]), sum)
		if frame[ir.FirstInput] = result &^ 0xFE; e.Writes != 0 { // which is a valid Bool too
			buffers[0][8*graphItems+result%32]++
		}
	}
	for _, buffer := range buffers {
		run.events = append(run.events, fmt.Sprintf("memory %x", crc64.Checksum(buffer[:], sum)))
	}
	return run
}

// kernelsFor compiles the kernels of vectorised loops, and leaves them in the Key for runGraph.
func kernelsFor(t *testing.T, level cpu.Level) flow.KernelCall {
	return func(k *ir.Kernel, block []uint64) ir.Exit {
		if err := k.Verify(); err != nil {
			t.Fatalf("%v, in\n%s", err, k)
		}
		return ir.Exit{Key: Compile(k, level), Routine: &ir.Routine{Block: block}}
	}
}

// The recorded graph on the portable back end is the oracle for the optimiser and for each native back end.
func TestRandomGraphsAgree(t *testing.T) {
	pinned, kernels := 0, 0
	for seed := range *graphCount {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		parsed, err := ir.ParseGraph(g.String())
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, g)
		}
		want := runGraph(t, g, g, cpu.Portable, seed)
		if got := runGraph(t, parsed, parsed, cpu.Portable, seed); len(got.events) != len(want.events) || !slices.Equal(got.events[len(got.events)-2:], want.events[len(want.events)-2:]) {
			t.Fatalf("seed %d: the text form runs differently:\n%s", seed, g)
		}
		for level := range cpu.Supported + 1 {
			for got := (graphRun{}); got.events == nil; kernels += got.kernels {
				optimised := flow.Optimise(g, kernelsFor(t, level))
				if err := optimised.Verify(); err != nil {
					t.Fatalf("seed %d: %v\n%s\nwas optimised to\n%s", seed, err, g, optimised)
				}
				if got = runGraph(t, optimised, g, level, seed); got.hoisted != 0 && !g.Exits[got.hoisted].Pinned {
					g.Exits[got.hoisted].Pinned = true
					pinned++
				} else if !slices.Equal(got.events, want.events) {
					t.Fatalf("seed %d on %v:\n%s\nwas optimised to\n%s\n got %q\nwant %q", seed, level, g, optimised, got.events, want.events)
				}
			}
			for i := range g.Exits {
				g.Exits[i].Pinned = false
			}
		}
	}
	if pinned == 0 || kernels == 0 {
		t.Errorf("%d hoisted guards have failed, and %d kernels have run", pinned, kernels)
	}
}

func TestALoopHoldsItsConstantAddresses(t *testing.T) {
	for level := range cpu.Supported + 1 {
		words := make([]uint64, 1<<16) // too many for the stack, which may move
		g := flow.Optimise(fault.Must(ir.ParseGraph(fmt.Sprintf(`
start:
  jump head i64:0
head: at.i64 entry=start |
  poll |
  more = lt.bool at i64:32
  branch turn end more
turn:
  write u64:%d at at memory=3
  next = add.i64 at i64:8
  jump head next
end:
  leave at | at
`, uintptr(unsafe.Pointer(&words[0]))))), nil)
		for _, in := range g.Insts {
			if in.Op == ir.Write && g.IsConst(in.A) {
				t.Errorf("the address is a constant in\n%s", g)
			}
		}
		runner, _ := CompileGraph(g, level)
		frame := slices.Clone(runner.Layout().Frame)
		frame[ir.FuelSlot] = 100
		if runner.Run(frame, 0); g.Verify() != nil || !slices.Equal(words[:5], []uint64{0, 8, 16, 24, 0}) {
			t.Errorf("%v: %v", level, words[:5])
		}
	}
}

const fibonacciGraph = `
start:
  n = input.i64
  scale = input.f64 imm=1
  small = lt.bool n i64:2
  branch base step small
base:
  x = convert.f64 n
  scaled = mul.f64 x scale
  leave scaled link=1/7/0 | n
step:
  n1 = sub.i64 n i64:1
  first = call n1 scale link=2/7/1 | n scale
  a = input.f64 first
  n2 = sub.i64 n i64:2
  second = call n2 scale link=2/7/1 | a
  b = input.f64 second
  sum = add.f64 a b
  leave sum link=1/7/0 | n
`

func TestLinkedCallsStayNative(t *testing.T) {
	g := fault.Must(ir.ParseGraph(fibonacciGraph))
	g = flow.Optimise(g, nil)
	for level := cpu.Portable + 1; level <= cpu.Supported; level++ {
		code, _ := CompileGraph(g, level)
		frames := make([][]uint64, 16)
		for i := range frames {
			if frames[i] = slices.Clone(code.Layout().Frame); i > 0 {
				frames[i-1][ir.NextSlot] = uint64(uintptr(unsafe.Pointer(&frames[i][0])))
			}
		}
		top := frames[0]
		top[ir.FuelSlot], top[ir.RoomSlot], top[ir.FirstInput], top[ir.FirstInput+1] = 1e6, 100, 15, math.Float64bits(0.5)
		exit := code.Run(top, 0)
		if got := math.Float64frombits(exitValues(g, code.Layout(), top, exit)[0]); got != 305 || top[ir.CallingSlot] != 0 {
			t.Errorf("%v: got %v at exit %d", level, got, exit)
		}
		runtime.KeepAlive(frames)
	}
}
