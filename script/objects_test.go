package script_test

import (
	"reflect"
	"testing"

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
