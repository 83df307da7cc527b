package script_test

import (
	"reflect"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

func TestObjectsCrossAsCopies(t *testing.T) {
	given := []any{[]any{1}, map[string]any{"k": "v"}, nil}
	got, err := script.Eval(t.Context(), "a[0].append(2)\nnp.append(a[::-1], np.array(['s'], 'T'))", map[string]any{"a": np.Wrap(given)})
	if err != nil {
		t.Fatal(err)
	}
	if want := []any{nil, map[string]any{"k": "v"}, []any{1, 2}, "s"}; !reflect.DeepEqual(got.(*np.Array).ToList(), want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !reflect.DeepEqual(given[0], []any{1}) {
		t.Errorf("the script changed the caller's list to %v", given[0])
	}
	given[2] = np.Wrap(given)
	if _, err := script.Eval(t.Context(), "1", map[string]any{"a": given[2]}); err == nil {
		t.Error("an array that holds itself was let in")
	}
}

func TestMissingValuesDoNotLeadAcross(t *testing.T) {
	private := dtype.String.WithNA(np.Zeros(dtype.Int64, 1))
	for _, given := range []any{private, np.Zeros(private, 1)} {
		if _, err := script.Eval(t.Context(), "1", map[string]any{"a": given}); err == nil {
			t.Errorf("%T was let in with the caller's array as its missing value", given)
		}
	}
	for _, result := range []string{"dt", "np.zeros(1, dt)"} {
		if got, err := script.Eval(t.Context(), "dt = np.dtypes.StringDType(na_object=[])\n"+result, nil); err == nil {
			t.Errorf("%v was let out with the script's list", got)
		}
	}
	given := np.NewArray([]any{"a", nil}, np.WithDType(dtype.String.WithNA(nil)))
	got, err := script.Eval(t.Context(), "a[::-1]", map[string]any{"a": given})
	if err != nil || !reflect.DeepEqual(got.(*np.Array).ToList(), []any{nil, "a"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
