package x86

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// sizes returns the sizes at which a form exists.
func sizes(f *form) []int {
	has := func(c class) bool {
		return slices.ContainsFunc(f.params[:], func(p param) bool { return p.field != 0 && p.field < inImm8 && p.class == c })
	}
	all := []int{16, 32, 64}
	switch {
	case f.flags&byteForm != 0:
		return []int{1, 2, 4, 8}
	case strings.HasPrefix(f.name, "set"):
		return []int{1}
	case f.flags&sizeW != 0 && (!has(gpr) || f.name == "movsxd"):
		return []int{8}
	case f.flags&sizeW != 0:
		return []int{4, 8}
	case strings.HasPrefix(f.name, "kunpck"):
		return []int{32}
	case !has(vec):
		return []int{16}
	case strings.HasSuffix(f.name, "64x4"):
		return []int{64}
	case strings.HasSuffix(f.name, "128") || f.name == "vpermd" || f.name == "vpermq":
		all = all[1:]
	}
	if f.flags&hasEVEX == 0 {
		return all[:len(all)-1]
	}
	return all
}

func randomOperand(r *rand.Rand, f *form, p param, size int) Operand {
	general := func() Operand { return Reg([]int{0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}[r.IntN(15)]) }
	switch {
	case p.field == inImm8:
		return Imm(2 + r.Int32N(126))
	case p.field == inImm32:
		return Imm(int32(r.Uint32()) >> (32 - 8*min(size, 4, 1<<r.IntN(3))))
	case p.field == inRMMem || p.field == inRM && r.IntN(2) == 0:
		disp := []int32{0, 1, -8, 16, 64, 127, 128, -128, -256, 1024, 8128, 8192, -8192, 1 << 20}[r.IntN(14)]
		if r.IntN(2) == 0 {
			return Mem(general(), disp)
		}
		return Indexed(general(), general(), 1<<r.IntN(4), disp)
	case p.class >= gpr:
		return general()
	case p.class == mask:
		return Reg(r.IntN(8))
	case f.flags&hasEVEX != 0:
		return Reg(r.IntN(16 << r.IntN(2)))
	}
	return Reg(r.IntN(16))
}

func TestEveryFormAgainstGNU(t *testing.T) {
	a := Assembler{Listing: new(strings.Builder)}
	r := rand.New(rand.NewPCG(1, 2))
	for op := Op(1); op < rows; op++ {
		f := &table[op]
		for _, size := range sizes(f) {
			for range 24 {
				var operands []Operand
				for _, p := range f.params {
					if p.field != 0 {
						operands = append(operands, randomOperand(r, f, p, size))
					}
				}
				var k Mask
				if strings.HasPrefix(f.name, "vmovdqu") || strings.HasPrefix(f.name, "vpblendm") {
					k = Mask{Reg: uint8(1 + r.IntN(7)), Zero: !operands[0].IsMem() && r.IntN(2) == 0}
				}
				a.EmitMasked(op, size, k, operands...)
			}
		}
	}
	for _, reg := range []Operand{RAX, RSI, R13} {
		a.MovImm(reg, 7)
		a.MovImm(reg, 1<<64-7)
		a.MovImm(reg, 1<<40)
		a.Bswap(4, reg)
		a.Bswap(8, reg)
	}

	ours, theirs := throughGNU(t, a.Finish(), a.Listing.String())
	if len(ours) != len(theirs) || len(ours) < int(rows) {
		t.Errorf("%d instructions, and GNU as made %d", len(ours), len(theirs))
	}
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			t.Fatalf("encoded %q, want %q", ours[i], theirs[i])
		}
	}
}

// throughGNU disassembles both our code and what GNU as makes of its listing. Text is
// compared because many instructions have several encodings.
func throughGNU(t *testing.T, code []byte, listing string) (ours, theirs []string) {
	for _, tool := range []string{"as", "objdump"} {
		if _, err := exec.LookPath(tool); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
			t.Skip("needs GNU as and objdump for x86-64")
		}
	}
	dir := t.TempDir()
	run := func(tool string, args ...string) (lines []string) {
		cmd := exec.Command(tool, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%.2000s", tool, err, out)
		}
		for _, m := range regexp.MustCompile(`(?m)^ *[0-9a-f]+:\t(.*)$`).FindAllSubmatch(out, -1) {
			lines = append(lines, string(m[1]))
		}
		return lines
	}
	for name, data := range map[string][]byte{"ours.bin": code, "theirs.s": []byte(".intel_syntax noprefix\n" + listing)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run("as", "-o", "theirs.o", "theirs.s")
	return run("objdump", "-D", "-Mintel", "--no-show-raw-insn", "-bbinary", "-mi386:x86-64", "ours.bin"),
		run("objdump", "-d", "-Mintel", "--no-show-raw-insn", "theirs.o")
}

func TestLabelsAndPool(t *testing.T) {
	var a Assembler
	top, end := a.NewLabel(), a.NewLabel()
	a.Const([]byte{1})
	a.Bind(top)
	a.Emit(Cmp, 4, a.Const([]byte{2, 3, 4, 5}), Imm(9))
	a.Jump(Equal, end)
	a.Jump(Always, top)
	a.Bind(end)
	a.Emit(Ret, 0)
	code := a.Finish()
	want := []byte{0x83, 0x3D, 68 - 7, 0, 0, 0, 9, 0x0F, 0x84, 2, 0, 0, 0, 0xEB, 256 - 15, 0xC3}
	if !bytes.HasPrefix(code, want) || !bytes.Equal(code[64:], []byte{1, 0, 0, 0, 2, 3, 4, 5}) {
		t.Errorf("got % x", code)
	}
}
