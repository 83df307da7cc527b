package diff

import (
	"iter"
	"os"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// pairs yields the same pieces of two arrays of one shape.
func (c *Comparison) pairs(a, b numbers.Array) iter.Seq2[grid.Box, [2]*np.Array] {
	return func(yield func(grid.Box, [2]*np.Array) bool) {
		both, lead := [2]numbers.Array{a, b}, arith.OneIf(a.Large == nil)
		if a.Large != nil && b.Large != nil && crosses(a.Large.Chunks(), b.Large.Chunks(), a.ItemSize()) {
			folder := fault.Must(os.MkdirTemp("", "numjit-work-"))
			defer func() { _ = os.RemoveAll(folder) }() // the system clears what is left
			raw := npcall.Keyword(zarr.CompressorKey, zarr.Compressor{Name: "none"})
			fault.Check(fault.Must(chunked.NewPlan(chunked.Save(b.Large.Rechunk(a.Large.Chunks()...), zarr.Dir(folder), raw))).Run(c.Env.Context))
			both[1] = numbers.InPieces(fault.Must(chunked.Open(c.Env.Context, zarr.Dir(folder))), nil)
		}
		for box, piece := range both[lead].Pieces(c.Env) {
			var pair [2]*np.Array
			if pair[lead], pair[1-lead] = piece, both[1-lead].Within(box).Load(c.Env); !yield(box, pair) {
				return
			}
		}
	}
}

// crosses reports whether reading an array in one shape of chunks would decode those of the other many times over.
func crosses(these, those []int, itemSize int) bool {
	const many = 8
	span := float64(itemSize)
	for axis := range these {
		span *= float64(max(these[axis], those[axis]))
	}
	return span > many*float64(max(layout.Bytes(these, itemSize), numbers.PieceBytes))
}
