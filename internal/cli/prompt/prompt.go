// Package prompt runs statements as they are typed or piped in, and prints their values.
package prompt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// Help says how the prompt is used.
const Help = "NumPy is np, and _ is the last value. Tab completes, Ctrl-C stops a statement, and Ctrl-D leaves."

// A Prompt feeds a session. A statement that fails does not end it.
type Prompt struct {
	Session *interp.Session
	Report  func(error)
	Failed  bool // some statement did

	pending statement
	entries int
	left    bool
}

// Follow runs the statements in a stream. As in a script, a block may hold blank lines.
func (p *Prompt) Follow(ctx context.Context, in io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	lines.Buffer(nil, syntax.MaxSource)
	for !p.left && ctx.Err() == nil && lines.Scan() {
		p.feed(ctx, lines.Text())
		if p.pending.text.Len() > syntax.MaxSource {
			return errTooLong
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	if lines.Err() == nil && ctx.Err() == nil {
		p.flush(ctx)
	}
	return lines.Err()
}

var errTooLong = fmt.Errorf("a statement is longer than %d bytes", syntax.MaxSource)

func (p *Prompt) feed(ctx context.Context, line string) {
	if p.pending.endsBefore(line) {
		p.flush(ctx)
	}
	p.pending.add(line)
	if p.pending.complete() {
		p.flush(ctx)
	}
}

// flush runs what is pending.
func (p *Prompt) flush(ctx context.Context) {
	source := p.pending.text.String()
	p.pending = statement{}
	if isBlank(source) {
		return
	}
	if err := p.run(ctx, source); err != nil {
		p.Failed = true
		p.Report(err)
	}
}

func (p *Prompt) run(ctx context.Context, source string) error {
	switch word := strings.TrimSuffix(strings.TrimSpace(source), "()"); word {
	case "exit", "quit", "help":
		if _, isVariable := p.Session.Variables()[word]; isVariable {
			break
		}
		if p.left = word != "help"; p.left {
			return nil
		}
		return p.Session.Do(ctx, func(r *value.Run) { fmt.Fprintln(r.Stdout, Help) })
	}
	p.entries++
	program, err := interp.Compile(fmt.Sprintf("<input %d>", p.entries), source)
	if err != nil {
		return err
	}
	result, err := p.Session.Run(ctx, program)
	if err != nil || result == nil {
		return err
	}
	p.Session.Set("_", result)
	return p.Session.Do(ctx, func(r *value.Run) { fmt.Fprintln(r.Stdout, value.Repr(r, result)) })
}
