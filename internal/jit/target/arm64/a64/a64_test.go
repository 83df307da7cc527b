package a64

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// widths returns the widths at which an instruction exists.
func widths(op Op) []int {
	switch s := op.form().sizing; {
	case op == Ldrs, s == short:
		return []int{1, 2, 4}
	case op == Prefetch, s == fixed:
		return []int{8}
	case op == Vldr, op == Vstr:
		return []int{1, 2, 4, 8, 16}
	case s == floats, s == words:
		return []int{4, 8}
	case s == halves, s == extends:
		return []int{2, 4, 8}
	case s == pairs:
		return []int{8, 16}
	}
	return []int{1, 2, 4, 8}
}

func randomMask(r *rand.Rand) uint64 {
	period := 2 << r.IntN(6)
	v := uint64(1)<<(1+r.IntN(period-1)) - 1
	for ; period < 64; period *= 2 {
		v |= v << period
	}
	return bits.RotateLeft64(v, r.IntN(64))
}

func randomImmediate(r *rand.Rand, kind byte, width int) int64 {
	switch kind {
	case 'a':
		return r.Int64N(1<<12) << (12 * r.IntN(2))
	case 'm':
		return int64(randomMask(r))
	case 'f':
		low := r.IntN(64)
		return Field(low, 1+r.IntN(64-low))
	case 'c':
		return r.Int64N(int64(Always))
	case 'l':
		return r.Int64N(int64(8 * width))
	case 'r':
		return 1 + r.Int64N(int64(8*width))
	case 'b':
		return r.Int64N(16)
	case 'i', 'e', 't':
		return r.Int64N(int64(16 / width))
	}
	return r.Int64N(64)
}

// randomAddress returns one that may need Reach. Its registers are below 16.
func randomAddress(r *rand.Rand, op Op, width int) Operand {
	base := Reg(r.IntN(16))
	disp := []int{0, 0, 0, 1, -1, width, -width, 255, 256, -256, -257, 63 * width, 64 * width, -64 * width, 4095 * width, 4096 * width, 1<<24 + 5, -1 << 30}[r.IntN(18)]
	switch r.IntN(4) {
	case 0:
		return Indexed(base, Reg(r.IntN(16)), r.IntN(5), disp*r.IntN(2))
	case 1:
		if at := Advancing(base, disp); op.Reaches(at) && op != Prefetch {
			return at
		}
	}
	return Mem(base, disp)
}

func emitRandom(a *Assembler, r *rand.Rand, op Op, width int) {
	var operands []Operand
	registers := r.Perm(31)
	if slices.ContainsFunc(op.form().params, func(p param) bool { return p.field == '>' }) {
		registers = []int{17 + r.IntN(7), 24 + r.IntN(7)} // apart from the address, which may be written
	}
	for i, p := range op.form().params {
		switch {
		case p.class == '#':
			operands = append(operands, Imm(randomImmediate(r, p.field, width)))
		case p.field == '>':
			operands = append(operands, a.Reach(op, randomAddress(r, op, width), Reg(16)))
		default:
			operands = append(operands, Reg(registers[i]))
		}
	}
	a.Emit(op, operands...)
}

func TestEveryFormAgainstGNU(t *testing.T) {
	a := Assembler{Listing: new(strings.Builder)}
	r := rand.New(rand.NewPCG(1, 2))
	top, end := a.NewLabel(), a.NewLabel()
	a.Bind(top)
	for i := 1; i < len(table); i++ {
		op := Op(i << 3).Of(8)
		for _, width := range widths(op) {
			for range 40 {
				emitRandom(&a, r, op.Of(width), width)
			}
		}
	}
	for range 200 {
		a.MovImm(Reg(r.IntN(31)), []uint64{0, r.Uint64(), randomMask(r)}[r.IntN(3)]>>r.IntN(64)^-r.Uint64N(2))
	}
	for _, a.Far = range []bool{false, true} {
		for c := range Always + 1 {
			a.Jump(c, top)
			a.Jump(c, end)
			a.JumpZero(c&1, Reg(int(c)), end)
		}
	}
	a.Const([]byte{1})
	a.Emit(Vldr.Of(16), Reg(7), a.Const([]byte{2}))
	a.Lea(Reg(9), a.Const([]byte{3}))
	a.Bind(end)

	ours := a.Finish()
	theirs := throughGNU(t, a.Listing.String())
	lines := slices.DeleteFunc(strings.Split(a.Listing.String(), "\n"), func(line string) bool { return !strings.HasPrefix(line, "\t") })
	if len(theirs) != 4*len(lines) || len(ours) != len(theirs)+len(a.pool) {
		t.Fatalf("%d instructions in %d bytes, and GNU as made %d", len(lines), len(ours), len(theirs))
	}
	for i, line := range lines {
		if got, want := binary.LittleEndian.Uint32(ours[4*i:]), binary.LittleEndian.Uint32(theirs[4*i:]); got != want {
			t.Fatalf("%s: encoded %08X, want %08X", line, got, want)
		}
	}
}

// throughGNU returns what GNU as makes of a listing.
func throughGNU(t *testing.T, listing string) []byte {
	const prefix = "aarch64-linux-gnu-"
	if _, err := exec.LookPath(prefix + "as"); err != nil {
		t.Skip("needs GNU binutils for aarch64")
	}
	dir := t.TempDir()
	for _, args := range [][]string{{"as", "-march=armv8-a", "-o", "code.o"}, {"objcopy", "-Obinary", "code.o", "code.bin"}} {
		cmd := exec.Command(prefix+args[0], args[1:]...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(listing)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%.2000s", args[0], err, out)
		}
	}
	code, err := os.ReadFile(filepath.Join(dir, "code.bin"))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestOnlyRunsOfOnesAreMasks(t *testing.T) {
	for _, v := range []uint64{0, 1<<64 - 1, 5, 0x0101, 0x1_0000_0003, 0x8000_0000_0000_0005, 0x00FF_00FF_00FF_00FE} {
		if IsMask(v) {
			t.Errorf("%#x passes for a mask", v)
		}
	}
}

func TestJumpOutOfReach(t *testing.T) {
	for _, far := range []bool{false, true} {
		a := Assembler{Far: far}
		end := a.NewLabel()
		a.Jump(Equal, end)
		a.Align(1 << 20)
		a.Bind(end)
		if reached := a.Finish() != nil; reached != far {
			t.Errorf("far %v: reached %v", far, reached)
		}
	}
}
