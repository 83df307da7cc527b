package ir

import (
	"strings"
	"testing"
)

const sumGraph = `b0:
  v1 = input.u64 imm=1
  jump b1 i64:0 f64:-0.5
b1: v4.i64 v5.f64 entry=b0 | v1
  poll |
  v7 = lt.bool v4 i64:64
  branch b2 b3 v7
b2:
  v9 = read.f64 v1 v4 v7 memory=3 imm=-8
  v10 = call v9 name=erf shared=true | v5
  v11 = input.f64 v10
  v12 = add.f64 v5 v11
  write v1 _ v12 memory=2
  v14 = add.i64 v4 i64:8
  guard v7 pinned=true | v14
  jump b1 v14 v12
b3: cold=true
  leave v5 link=1/7/0 | v4
`

func TestGraphPrintsAsItWasRead(t *testing.T) {
	g, err := ParseGraph(sumGraph)
	if err != nil {
		t.Fatal(err)
	}
	if g.String() != sumGraph {
		t.Errorf("got\n%s", g)
	}
}

func TestGraphMistakes(t *testing.T) {
	for _, c := range [][3]string{
		{"add.f64 v5 v11", "add.f64 v5 v4", "wrong types"},
		{"add.f64 v5 v11", "add.f64 v5", "wrong types or arguments"},
		{"add.f64 v5 v11", "add.f64 v5 v12", "not defined on every path"},
		{"add.f64 v5 v11", "phi.f64 v5", "wrong types or arguments"},
		{"add.f64", "frob.f64", `line 12: unknown operation "frob"`},
		{"add.f64", "add.f65", "unknown type"},
		{"v12 = add", "v11 = add", "defined twice"},
		{"0 | v4", "0 | v14", "not defined on every path"},
		{"entry=b0 | v1", "entry=b0 | v4", "not defined on every path"},
		{"entry=b0", "entry=b2", "b0 enters the loop"},
		{"jump b1 v14 v12", "jump b1 v12 v14", "do not match"},
		{"jump b1 v14 v12", "jump b3", "another predecessor"},
		{"jump b1 v14 v12", "jump b9", "b9 is not defined"},
		{"b3 v7", "b3 v4", "no Bool"},
		{"guard v7", "guard v4", "wrong types"},
		{" memory=2", "", "wrong types"},
		{"read.f64 v1", "read.f64 v5", "wrong types"},
		{"input.f64 v10", "input.f64 v9", "wrong types"},
		{"link=1", "link=2", "more words"},
		{"  leave v5 link=1/7/0 | v4", "", "no exit 0"},
	} {
		if _, err := ParseGraph(strings.Replace(sumGraph, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: got %v, want %q", c[1], err, c[2])
		}
	}
}
