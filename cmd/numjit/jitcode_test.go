package main

import (
	"strings"
	"testing"
)

const exampleListings = "../../examples/jitcode/"

func TestRunListings(t *testing.T) {
	run := func(file string, args ...string) []string { return append([]string{"jitcode", "run", file}, args...) }
	runCases(t, []commandCase{
		{args: run(exampleListings+"collatz.jitcode", "27"), stdout: "111\n"},
		{args: run(exampleListings+"collatz.jitcode", "2**63 - 1"), stdout: "-1\n"},
		{args: run(exampleListings+"collatz.jitcode", "-5"), stdout: "0\n"},
		{args: run(exampleListings + "collatz.jitcode"), failure: "needs arguments of kinds (i)"},
		{args: run(exampleListings+"factorial.jitcode", "20"), stdout: "2432902008176640000\n"},
		{args: run(exampleListings+"factorial.jitcode", "10**6"), failure: "fault: maximum recursion depth"},
		{args: run(exampleListings+"norm.jitcode", "np.array([1.0, 3, 4])[1:]", "2"), stdout: "5.0\n"},
		{args: run(exampleListings+"norm.jitcode", "np.ones(3)", "4"), failure: "line 7: fault: 8 bytes at raw address"},
		{args: run(exampleListings+"wider.jitcode", `np.dtype("i4")`, "np.float64"), stdout: "dtype('float64')\n"},
		{args: run(exampleListings+"wider.jitcode", "None", "None"), failure: "of null"},
		{args: run(exampleListings+"wider.jitcode", "'a'", "'b'"), failure: "wrong class"},
		{args: run("-"), stdin: "inline_call_r_v <JitCode 'g'>, R[]\nvoid_return", failure: "callee g is not bound"},
		{args: run("-", "-7"), stdin: "residual_call_ir_i $<* fn div>, I[%i0, $2], R[], <CallDescr(ii) EF=0 OS_INT_PY_DIV> -> %i0\nint_return %i0", stdout: "-4\n"},
	})
}

func TestCheckAndPrintListings(t *testing.T) {
	runCases(t, []commandCase{
		{args: []string{"jitcode", "check", "-"}, stdin: "\ufeffint_return %i0\r\n", stdout: "-: ok, 1 instructions, 2 bytes, inline encoding\n"},
		{args: []string{"jitcode", "check", "-"}, stdin: "int_return %i1", failure: "--args ii"},
		{args: []string{"jitcode", "check", "--args", "r", "-"}, stdin: "int_return %i0", failure: "line 1: %i0 is used before"},
		{args: []string{"jitcode", "print", "--encoding", "side-table", "-"}, stdin: "raise %r0", stdout: "   0  -live- %r0\n   0  raise %r0\n"},
	})
}

func TestCompiledScriptsPassTheChecker(t *testing.T) {
	const source = `
def f(a, *rest, scale=2.5, **more):
    for i, x in enumerate(a):
        try:
            with np.errstate(all="<ignore>"):
                if x > scale: return zip(v * i for v in rest)
        except ValueError as e:
            continue
print(f([1, 2]), "it's \\ \n é")
`
	for _, function := range []string{"<module>", "f", "<genexpr>"} {
		text, stderr, _ := numjit(t.Context(), source, "jitcode", "compile", "--function", function, "-")
		printed, _, _ := numjit(t.Context(), text, "jitcode", "print", "-")
		if _, problem, status := numjit(t.Context(), text, "jitcode", "check", "-"); status != 0 || printed != text {
			t.Errorf("%s: %s%s\n%s", function, stderr, problem, text)
		}
		if loops := strings.Contains(text, "jit_merge_point"); loops != (function != "<module>") {
			t.Errorf("%s: merge points: %v", function, loops)
		}
	}
}

func TestTraceListing(t *testing.T) {
	stdout, stderr, _ := numjit(t.Context(), "", "jitcode", "trace", exampleListings+"wider.jitcode", "np.int8", "np.float32")
	recorded, optimised, _ := strings.Cut(stdout, "optimised trace")
	if !strings.Contains(recorded, "guard") || strings.Contains(optimised, "guard") || !strings.HasSuffix(optimised, "\ndtype('float32')\n") {
		t.Error(stdout, stderr)
	}
}
