package regalloc

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
)

// keepConstants gives the registers that no value needs to the constants that loops use
// most. Such a register's word in the frame starts with the constant, so an entry loads it.
func (a *Allocation) keepConstants() {
	const inLoop = 8 // the least weight that pays for a load at every entry
	var wanted []ir.Ref
	for x := range a.values {
		if in := &a.Graph.Insts[x]; in.Op == ir.Const && a.values[x].weight >= inLoop && a.file.Loads(in) {
			wanted = append(wanted, ir.Ref(x))
		}
	}
	a.sortByWeight(wanted)
	for _, x := range wanted {
		in := &a.Graph.Insts[x]
		if free := a.file.suiting(in.Type) &^ a.Used; free != 0 {
			n := bits.TrailingZeros64(free)
			p := a.FirstRegister + Place(n)
			a.values[x].place, a.Frame[p] = p, in.Type.Extend(in.Imm)
			a.Used, a.Constants = a.Used|1<<n, a.Constants|1<<n
		}
	}
}
