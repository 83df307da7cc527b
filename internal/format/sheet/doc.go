// Package sheet reads and writes CSV files as spreadsheets save them.
//
// The reader follows the rules in docs/reference/files.md, a file for each. From a sample of the first
// rows it takes the delimiter (delimiter.go) and the header (header.go). A first pass over
// the text surveys each column (survey.go, column.go), which settles its type, its decimal
// mark (decimal.go) and the order of its dates (date.go). A second pass fills the array.
//
// A choice that could surprise gives a note. Where a wrong choice would give wrong values, the
// reader fails with a *delimited.Error that names the keyword which decides.
package sheet
