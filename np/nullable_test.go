package np_test

import (
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

type databaseRow struct {
	Price *float32
	Count sql.NullInt64
	Paid  sql.Null[bool]
	When  sql.NullTime
	Took  *time.Duration
	Note  sql.NullString
}

func TestNullsBecomeNaN(t *testing.T) {
	when := time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	rows := []databaseRow{{}, {
		new(float32(1.5)), sql.NullInt64{Int64: -7, Valid: true}, sql.Null[bool]{V: true, Valid: true},
		sql.NullTime{Time: when, Valid: true}, new(time.Duration(5)), sql.NullString{String: "abc", Valid: true},
	}}
	a := np.FromSlice(rows)
	const want = "[('Price', '<f4'), ('Count', '<f8'), ('Paid', '<f8'), ('When', '<M8[ns]'), ('Took', '<m8[ns]'), ('Note', '<U3')]"
	if got := fmt.Sprint(a.DType(), a.Index(0)); got != want+" (nan, nan, nan, 'NaT', 'NaT', '')" {
		t.Errorf("got %s", got)
	}
	rows[0].Note.Valid = true // text has no NULL to come back
	if back := np.Values[databaseRow](a); !reflect.DeepEqual(back, rows) {
		t.Errorf("came back as %v", back)
	}
}

func TestRowsThatDoNotFit(t *testing.T) {
	type tagged struct {
		ID *int64 `np:",int64"`
	}
	never := time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	for want, f := range map[string]func(){
		"`np:\",int64\"`":  func() { np.FromSlice([]struct{ ID *int64 }{{new(int64(1<<53 + 1))}}) },
		"'ID' is NULL":     func() { np.FromSlice([]tagged{{new(int64(1<<53 + 1))}, {}}) },
		"np.WithDType(":    func() { np.FromSlice([]time.Time{never}) },
		"`np:\",M8[us]\"`": func() { np.FromSlice([]struct{ End *time.Time }{{&never}}) },
		"cannot hold all":  func() { np.Values[struct{ ID *int }](np.FromSlice([]struct{ ID float64 }{{0.5}})) },
	} {
		if err := np.Try(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %s", err, want)
		}
	}
	type contract struct {
		End *time.Time `np:",M8[us]"`
	}
	if back := np.Values[contract](np.FromSlice([]contract{{&never}})); !back[0].End.Equal(never) {
		t.Errorf("came back as %v", back[0].End)
	}
}

func TestNullFieldsAsRecords(t *testing.T) {
	type row struct {
		ID    sql.NullInt64
		Parts [2]struct{ Count sql.NullInt32 }
	}
	rows := []row{{ID: sql.NullInt64{Int64: 1<<53 + 1, Valid: true}}, {}}
	a := np.Wrap(rows)
	a.Field("Parts").Field("Count").Field("Valid").Set(true, 1, 0)
	if np.Item[int](a.Field("ID").Field("Int64"), 0) != 1<<53+1 || !rows[1].Parts[0].Count.Valid {
		t.Errorf("%v does not alias %v", a, rows)
	}
	if back := np.Values[row](np.NewArray(rows, np.WithDType(a.DType()))); !reflect.DeepEqual(back, rows) {
		t.Errorf("came back as %v", back)
	}
	type noted struct{ Note sql.NullString }
	nested := dtype.Record(dtype.Field{Name: "Note", Type: dtype.Record(
		dtype.Field{Name: "String", Type: dtype.Str(4)}, dtype.Field{Name: "Valid", Type: dtype.Bool})})
	notes := []noted{{}, {sql.NullString{Valid: true}}}
	if back := np.Values[noted](np.NewArray(notes, np.WithDType(nested))); !reflect.DeepEqual(back, notes) {
		t.Errorf("came back as %v", back)
	}
}
