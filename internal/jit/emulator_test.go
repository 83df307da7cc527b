//go:build linux && amd64

package jit

import (
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/cpu"
	"github.com/numjit/numjit/internal/jit/amd64"
	"github.com/numjit/numjit/internal/jit/opt"
)

var emulate = flag.String("emulate", "", "run the AVX-512 kernels on this CPU model of Bochs, such as corei7_skylake_x")

// A script is the records that testdata/boot.s obeys, with the trial of each verdict that it will give.
type script struct {
	records []byte
	seeds   []uint64
}

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(v))
	}
	return data
}

func (s *script) record(kind byte, address int, data []byte) {
	s.records = append(append(s.records, words(int(kind), address, len(data))...), data...)
}

// add appends a trial. Each operand lies against a fence, at its start or at its end.
func (s *script) add(t *trial, code []byte) {
	const page, argsAt, codeAt = 2 << 20, 0x10000, 4 << 20
	var args []byte
	addresses := make([]int, len(t.operands))
	for i, p := range t.operands {
		addresses[i] = (4+2*p.buffer)*page + int(t.seed%2)*(page-len(p.data))
		args = append(args, words(addresses[i]+p.origin, p.row, p.step)...)
		s.record('w', addresses[i], p.data)
	}
	want := t.expected()
	s.record('w', argsAt, args)
	s.record('w', codeAt, code)
	s.record('r', codeAt, words(argsAt, t.rows, t.cols, t.index, int(want.status)))
	for i, data := range want.data {
		s.record('c', addresses[i], data)
	}
	s.seeds = append(s.seeds, slices.Repeat([]uint64{t.seed}, 1+len(want.data))...)
}

// TestEmulatedAVX512 is TestBackEndsAgree for machines without AVX-512.
func TestEmulatedAVX512(t *testing.T) {
	if *emulate == "" {
		t.Skip("needs Bochs, GNU binutils and the flag -emulate")
	}
	const (
		maxBytes = 32 << 10 // of an operand: the emulated disk is slow
		noTies   = 1        // Bochs rounds them wrongly to float16, with AVX2 too
	)
	var s script
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		trial := newTrial(seed, noTies)
		if slices.ContainsFunc(trial.operands, func(p placement) bool { return len(p.data) > maxBytes }) {
			continue
		}
		code, _, err := amd64.Compile(opt.FoldKernel(trial.kernel), cpu.AVX512, nil)
		if err != nil {
			t.Fatal(err)
		}
		s.add(trial, code)
	}
	s.record('$', 0, nil)
	verdicts := boot(t, s.records)
	if at := len(verdicts) - len(strings.TrimLeft(verdicts, ".")); at < len(s.seeds) {
		t.Fatalf("%d wrong results; the first of them, or a fault, is in %s", strings.Count(verdicts, "!"), newTrial(s.seeds[at], noTies))
	}
	t.Logf("%d kernels agree", len(slices.Compact(s.seeds)))
}

// boot runs a script and returns its verdicts.
func boot(t *testing.T, records []byte) string {
	const sector, cylinder = 512, 16 * 63 * 512
	dir := t.TempDir()
	run := func(tool string, args ...string) ([]byte, error) {
		cmd := exec.Command(tool, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TERM=vt100")
		return cmd.CombinedOutput()
	}
	check := func(out []byte, err error) []byte {
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return out
	}
	write := func(name string, data []byte) { check(nil, os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	write("boot.s", check(os.ReadFile("testdata/boot.s")))
	check(run("as", "-o", "boot.o", "boot.s"))
	check(run("objcopy", "-Obinary", "-j.text", "boot.o", "boot.bin"))

	disk := append(check(os.ReadFile(filepath.Join(dir, "boot.bin"))), records...)
	binary.LittleEndian.PutUint32(disk[504:], uint32(len(disk)/sector))
	cylinders := len(disk)/cylinder + 2
	write("disk", append(disk, make([]byte, cylinders*cylinder-len(disk))...))
	write("commands", []byte("continue\nquit\n"))
	write("config", fmt.Appendf(nil, `megs: 1024
cpu: model=%s, reset_on_triple_fault=0
ata0-master: type=disk, path=disk, mode=flat, cylinders=%d, heads=16, spt=63
boot: disk
display_library: term
port_e9_hack: enabled=1
speaker: enabled=0
panic: action=fatal
log: -
`, *emulate, cylinders))
	out, _ := run("bochs", "-q", "-f", "config", "-rc", "commands") // it always ends in a fault
	verdicts := regexp.MustCompile(`[.!]*`).FindAllString(string(out), -1)
	if !regexp.MustCompile(`[.!]\$`).Match(out) {
		t.Logf("Bochs ended with:\n%s", out[max(0, len(out)-3000):])
	}
	return slices.MaxFunc(verdicts, func(a, b string) int { return len(a) - len(b) })
}
