package move

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
)

func TestMasksOnEveryLevel(t *testing.T) {
	defer func(level cpu.Level) { cpu.Active = level }(cpu.Active)
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		cpu.Active = cpu.Level(r.IntN(int(cpu.Supported) + 1))
		size, density := []int{1, 3, 4, 8, 16}[r.IntN(5)], []float64{0, 0.03, 0.5, 0.98, 1}[r.IntN(5)]
		mask := make([]byte, 1+r.IntN(400))
		items := make([]byte, size*len(mask))
		for i := range items {
			items[i] = byte(r.Uint32())
		}
		var wantPositions []int
		var wantItems []byte
		for i := range mask {
			if r.Float64() < density {
				mask[i] = byte(1 + r.IntN(255))
				wantPositions, wantItems = append(wantPositions, 7+i), append(wantItems, items[i*size:][:size]...)
			}
		}

		if AnyTrue(mask) != (wantItems != nil) {
			t.Fatalf("%v: AnyTrue(%v) is wrong", cpu.Active, mask)
		}
		pick, index := Pick{Indices: make([]int, len(mask)), Length: 9}, []int{8, 9, -1}[r.IntN(3)]
		if pick.Indices[r.IntN(len(mask))] = index; pick.IsPlain() != (index == 8) {
			t.Fatalf("%v: IsPlain is wrong for %v", cpu.Active, pick)
		}

		// What follows the results must stay as it is.
		positions := make([]int, len(wantPositions)+8)
		if count := ListTrue(positions[:len(wantPositions)], mask, 7); count != len(wantPositions) || !slices.Equal(positions, append(wantPositions, make([]int, 8)...)) {
			t.Fatalf("%v: the positions in %v are %v", cpu.Active, mask, positions)
		}
		got := make([]byte, len(items))
		count := Compress(unsafe.Pointer(&got[0]), unsafe.Pointer(&items[0]), size, mask)
		if count != len(wantPositions) || !bytes.Equal(got, append(wantItems, make([]byte, len(got)-len(wantItems))...)) {
			t.Fatalf("%v: wrong items of %d bytes for %v", cpu.Active, size, mask)
		}
	}
}
