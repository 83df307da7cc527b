package pickle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// plain builds Go values, and knows no name but ndarray.
type plain struct{}

func refuse() any { panic(fault.New(fault.Format, "refused")) }

func (plain) Int(n *big.Int) any                   { return n }
func (plain) ByteArray(data []byte) any            { return data }
func (plain) Bytes(x any) []byte                   { return as[[]byte](x, "bytes") }
func (plain) Scalar(a *np.Array) any               { return a }
func (plain) Container(kind Kind, items []any) any { return &container{kind == Dict, items} }
func (plain) Items(x any) []any                    { return as[*container](x, "a list").items }
func (plain) Call(any, core.Tuple) any             { return refuse() }
func (plain) New(any, core.Tuple, any) any         { return refuse() }
func (plain) SetState(_, _ any)                    { refuse() }

func (plain) Add(_ Kind, to any, items []any) {
	c := as[*container](to, "a container")
	c.items = append(c.items, items...)
}

func (plain) Global(_, name string) any {
	if name != "ndarray" {
		refuse()
	}
	return name
}

func load(ctx context.Context, data []byte) (x any, err error) {
	defer np.Catch(&err)
	env := core.StartRun(ctx, 8<<20)
	defer env.EndRun()
	return Load(env, bytes.NewReader(data), plain{}, Options{Encoding: "latin1"}), nil
}

func dump(protocol int, write func(*Writer)) []byte {
	var out bytes.Buffer
	w := NewWriter(nil, &out, protocol)
	write(w)
	w.Close()
	return out.Bytes()
}

func arrays() []*np.Array {
	record := dtype.AlignedRecord(dtype.Field{Name: "a", Type: dtype.Int8, Title: "t"}, dtype.Field{Name: "b", Type: dtype.Subarray(dtype.Float64, 2)})
	return []*np.Array{
		np.Arange(6).Reshape(2, 3).T(), np.Arange(20000).Index(np.Span(0, 20000).Step(2)), np.Zeros(record, 2),
		np.NewArray([]string{"é", "bc"}), np.Zeros(dtype.MustParse("M8[3ms]"), 1),
	}
}

func TestArraysComeBack(t *testing.T) {
	for protocol := range highestProtocol + 1 {
		for _, a := range arrays() {
			x, err := load(t.Context(), dump(protocol, func(w *Writer) { w.Array(a, w.Value) }))
			if b, ok := x.(*np.Array); !ok || b.DType().Repr() != a.DType().Repr() || fmt.Sprint(a.ToList()) != fmt.Sprint(b.ToList()) {
				t.Errorf("protocol %d, %v: got %v, %v", protocol, a.DType(), x, err)
			}
		}
	}
}

func TestGoValuesLoseNothing(t *testing.T) {
	loaded := func(data string) any {
		b := &goBuilder{done: map[any]any{}}
		return b.finish(Load(nil, strings.NewReader(data), b, Options{}), 0)
	}
	if got := loaded("c__builtin__\nbytearray\n(Va\\u00ff\nVlatin-1\ntR."); got != core.Bytes("a\xff") {
		t.Errorf("a bytearray that is spelled as text is %q", got)
	}
	written := dump(4, func(w *Writer) { w.goValue(map[float64]string{math.NaN(): "a", 1: "b"}, 0) })
	if got := fmt.Sprint(loaded(string(written))); got != "map[NaN:a 1:b]" {
		t.Errorf("a map with a NaN for a key is %s", got)
	}
}

func TestBadPicklesAreRefusedQuickly(t *testing.T) {
	for data, want := range map[string]error{
		"": fault.EOF, "\x80\x06": fault.Format, "K": fault.Format, "0.": fault.Format, "h\x01.": fault.Format,
		"cos\nsystem\n(S'x'\ntR.":                   fault.Format,
		"\x8e\xff\xff\xff\xff\xff\xff\xff\x3fshort": fault.Format,
		strings.Repeat("N", 1<<20):                  fault.Memory,
	} {
		if _, err := load(t.Context(), []byte(data)); !errors.Is(err, want) {
			t.Errorf("%.20q gave %v, not %v", data, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := load(ctx, []byte(strings.Repeat("N0", 1<<12))); !errors.Is(err, fault.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	for _, a := range arrays() {
		if a.Size() < 100 {
			f.Add(dump(2, func(w *Writer) { w.Array(a, w.Value) }))
			f.Add(dump(4, func(w *Writer) { w.Array(a, w.Value) }))
		}
	}
	f.Add([]byte("(lp0\nI01\naL12L\naF1.5\naS'a\\x41'\naV\\u00e9\na(dp1\ng0\nNsa."))
	f.Fuzz(func(t *testing.T, data []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		if _, err := load(ctx, data); errors.Is(err, fault.Canceled) { // and any other panic goes on
			t.Error("loading did not end")
		}
	})
}
