package prompt

import (
	"context"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/value"
)

// complete offers the variables, or the attributes of a dotted name, that the word before
// the cursor starts. Where there is only indentation, it adds more.
func (p *Prompt) complete(line string, cursor int) (head string, words []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	if isBlank(before) {
		return before, []string{"    "}, tail
	}
	head = strings.TrimRightFunc(before, isNamePart)
	start, names := before[len(head):], p.Session.Names()
	if owner, dotted := strings.CutSuffix(head, "."); dotted {
		names = p.attributes(owner[len(strings.TrimRightFunc(owner, func(r rune) bool { return r == '.' || isNamePart(r) })):])
	}
	for _, name := range names {
		if strings.HasPrefix(name, start) && (start != "" || !strings.HasPrefix(name, "_")) {
			words = append(words, name)
		}
	}
	slices.Sort(words)
	return head, slices.Compact(words), tail
}

// attributes evaluates names and dots, which calls none of the user's code.
func (p *Prompt) attributes(path string) (names []string) {
	program, err := interp.Compile("<completion>", path)
	if err != nil || !program.IsExpression() {
		return nil
	}
	owner, err := p.Session.Run(context.Background(), program)
	if err != nil {
		return nil
	}
	return value.Dir(owner)
}
