package sheet

import "github.com/numjit/numjit/internal/format/note"

// maxPreamble is how many rows may stand above the header, comments apart.
const maxPreamble = 150

// skipTitles returns the first row of the table: the first that spans its columns, or a later
// header that a gap sets off from such rows.
func (s *sample) skipTitles(mayBeNamed bool) (top int) {
	reach, used := s.extent()
	spans := func(i int) bool { return s.fits(&s.rows[i]) && len(s.rows[i].cells) >= reach }
	last := min(len(s.rows)-1, maxPreamble)
	for top < last && (!spans(top) || s.isTitle(top, used)) {
		top++
	}
	if !spans(top) {
		return 0
	}
	for i, run := top+1, 0; i <= last && run < 3; i++ {
		r, previous := &s.rows[i], &s.rows[i-1]
		setOff := r.apart && i+1 < len(s.rows) && !s.rows[i+1].apart || !spans(i-1) && previous.values == 0 || previous.startsWithHash() && previous.values == 0
		switch {
		case !spans(i):
			run = 0
		case isSpacing(s.delimiter) && !spans(i-1) && run == 0 && s.rows[top].values < s.width-1 && !s.opensTable(top):
			top = i // a sentence above had as many words as there are columns
		case mayBeNamed && setOff && r.filled() >= used-1 && !s.opensTable(top) && s.isPlainHeader(i):
			top, run = i, 0
		case r.values > 0:
			run++
		}
	}
	return top
}

// opensTable reports whether a row is followed by a row of data of its width.
func (s *sample) opensTable(i int) bool {
	next := &s.rows[i+1]
	return len(next.cells) == s.width && !next.apart && next.values > 0 && s.contrast(i+1).names == 0 && !s.isPlainHeader(i+1)
}

// isTitle reports whether a row that was padded with delimiters is too empty to be the header.
func (s *sample) isTitle(i, used int) bool {
	isThin := func(r *sampleRow) bool {
		filled := r.filled()
		isIndexed := r.cells[0] == "" && filled == used-1 // pandas leaves its index unnamed
		return !isIndexed && (2*filled <= used || filled < used && r.values > 0)
	}
	if !isThin(&s.rows[i]) {
		return false
	}
	for next := i + 1; next < min(len(s.rows), maxPreamble); next++ {
		if r := &s.rows[next]; s.fits(r) && !isThin(r) {
			if s.isPlainHeader(next) || r.values == 0 && s.contrast(next).columns == 0 {
				return true
			}
			break
		}
	}
	return s.rows[i].filled() == 1 && s.rows[i].class(0) == word && s.contrast(i).names == 1
}

func (t *text) noteTitles(titles []sampleRow) {
	if len(titles) > 0 {
		t.notes.Add(note.Note{Line: titles[0].line, Option: "skiprows"}, "skipped the title %.60q%s; to choose where the table starts, set the option skiprows",
			titles[0].text, andMore(len(titles)-1, "line"))
	}
}

// checkNoDataAbove fails if a row above a table without a header looks like data of another width.
func (s *sample) checkNoDataAbove(top int) {
	for _, r := range s.rows[:top] {
		if r.values > 0 && (r.values == r.filled() || !isSpacing(s.delimiter) && len(r.cells) > 1 && r.classes[r.used()-1] == numeral) {
			s.failWidth(&r.row, "skiprows", "if it is a title, pass over it with the option skiprows")
		}
	}
}
