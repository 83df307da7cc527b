package main

import (
	"strings"
	"testing"
)

func TestMistypedCommandLines(t *testing.T) {
	runCases(t, []commandCase{
		{args: words("evl 1"), failure: "Did you mean: 'eval'?"},
		{args: words("evl 1 -o a.npy"), failure: "Did you mean: 'eval'?"},
		{args: words("jitcode chek"), failure: "Did you mean: 'check'?"},
		{args: words("../../examples/points.npy"), failure: "'numjit info ../../examples/points.npy'"},
		{args: words("eval 1 --explian"), failure: "Did you mean: '--explain'?"},
		{args: words("eval --explain -x"), failure: "Put -- before"},
		{args: words("eval"), failure: "usage: numjit eval EXPR"},
	})
}

func TestHelpVersionAndCompletion(t *testing.T) {
	inFolder(t, map[string]string{"m.npz": "{'weight': 1, 'bias': 2}"})
	for line, want := range map[string]string{
		"--help": "Examples:", "eval -h": "Examples:", "help diff": "Examples:", "--version": "numjit version ",
		"completion bash":             "__start_numjit",
		"__complete in":               "info\t",
		"__complete plot --kind h":    "hist\n",
		"__complete eval x x=m":       "x=m.npz\n",
		"__complete eval x x=m.npz:w": "x=m.npz:weight\n:",
		"__complete info m.npz:":      "m.npz:bias\nm.npz:weight\n",
	} {
		if stdout, stderr, status := numjit(t.Context(), "", words(line)...); status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: %s%s", line, stdout, stderr)
		}
	}
}

func TestPipedPrompt(t *testing.T) {
	const blocks = `
def twice(f):
    return lambda x: f(f(x))
@twice
# a comment
def grow(x):

    return x * 2
if grow(1) == 3: 'no'
else:
    print('''it's (
four''', [1, # )
2], \
"\"(")
for i in range(2):
    print(i)`
	runCases(t, []commandCase{
		{stdin: "\ufeffx = np.arange(3)\r\n  x * 2\r\n_.sum()\r\nNone\r\n'text'", stdout: "array([0, 2, 4])\nnp.int64(6)\n'text'\n"},
		{stdin: blocks, stdout: "it's (\nfour [1, 2] \"(\n0\n1\n"},
		{stdin: "def f(): return 1 / 0\nf()\n2", stdout: "2\n", failure: "line 1, in f\n    def f(): return 1 / 0"},
		{stdin: "print('open\n3\n(4", stdout: "3\n", failure: "never closed"},
		{stdin: "exit = 1\nexit\nquit()\n2", stdout: "1\n"},
		{stdin: "p.shape", args: words("p=../../examples/points.npy"), stdout: "(1000, 2)\n"},
	})
}
