package dtypespec

import "strings"

// MinTypeCode is np.mintypecode: the code of the smallest type to which all those that
// are both present and allowed cast safely, or fallback if there are none.
func MinTypeCode(present, allowed, fallback string) string {
	has := func(code rune) bool {
		return strings.ContainsRune(present, code) && strings.ContainsRune(allowed, code)
	}
	if has('F') && has('d') {
		return "D"
	}
	for _, code := range "GDFgdfQqLlIiHhBb?" {
		if has(code) {
			return string(code)
		}
	}
	return fallback
}
