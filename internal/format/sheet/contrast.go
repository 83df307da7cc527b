package sheet

import "slices"

// A profile counts the classes of the cells in one column of a sample.
type profile [numClasses]int

// usual returns the class of the column: that of most of its values if they are a third of its
// cells or more, and otherwise word, or missing if it is empty.
func (p *profile) usual() class {
	values := p[numeral] + p[date] + p[truth]
	switch {
	case 2*values >= p[word] && values > 0:
		return numeral + class(slices.Index(p[numeral:], slices.Max(p[numeral:])))
	case p[word] > 0:
		return word
	}
	return missing
}

// A contrast compares a row with the columns below it.
type contrast struct {
	columns int // that hold values
	names   int // its words above those, which do not recur there
	alike   int // its values of their column's class
	unlike  int // its values of a class that their column lacks
}

// profiles returns those of the columns from a row on, leaving out rows that cannot be data.
func (s *sample) profiles(from int) []profile {
	columns := make([]profile, s.width)
	for _, r := range s.rows[from:] {
		if s.fits(&r) {
			for i, c := range r.classes[:min(len(r.classes), s.width)] {
				columns[i][c]++
			}
		}
	}
	return columns
}

func (s *sample) fits(r *sampleRow) bool {
	if isSpacing(s.delimiter) {
		return len(r.cells) == s.width
	}
	return len(r.cells) >= min(s.width, 2)
}

func (s *sample) recursBelow(i, column int) bool {
	return slices.ContainsFunc(s.rows[i+1:], func(r sampleRow) bool {
		return r.cell(column) == s.rows[i].cell(column) && !slices.Equal(r.cells, s.rows[i].cells)
	})
}

func (s *sample) contrast(i int) (c contrast) {
	for column, p := range s.profiles(i + 1) {
		usual, own := p.usual(), s.rows[i].class(column)
		if usual.isValue() {
			c.columns++
		}
		switch {
		case own == word && usual.isValue() && !s.recursBelow(i, column):
			c.names++
		case own.isValue() && usual != missing && p[own] == 0:
			c.unlike++
		case own.isValue():
			c.alike++
		}
	}
	return c
}

// extent returns how far the cells of the regular rows reach, and how many columns they use.
func (s *sample) extent() (reach, used int) {
	for column := range s.width {
		if slices.ContainsFunc(s.rows, func(r sampleRow) bool { return len(r.cells) == s.width && r.cells[column] != "" }) {
			reach, used = column+1, used+1
		}
	}
	return reach, used
}
