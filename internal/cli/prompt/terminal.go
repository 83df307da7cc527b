package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"unicode/utf8"

	"github.com/peterh/liner"

	"github.com/numjit/numjit/internal/base/files"
)

// Interact reads from the process's terminal until the user leaves. Lines are remembered
// in the file history, unless that is empty.
func (p *Prompt) Interact(history string) error {
	held := make(chan os.Signal, 1) // so that a Ctrl-C between two statements ends nothing
	signal.Notify(held, os.Interrupt)
	defer signal.Stop(held)

	editor := liner.NewLiner()
	defer files.Release(editor)
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(p.complete)
	log := openHistory(history, editor)
	defer files.Release(log)

	for !p.left {
		mark := ">>> "
		if !p.pending.empty() {
			mark = "... "
		}
		switch line, err := editor.Prompt(mark); {
		case errors.Is(err, liner.ErrPromptAborted):
			p.pending = statement{}
		case errors.Is(err, io.EOF):
			fmt.Println()
			return nil
		case err != nil:
			return err
		default:
			if !isBlank(line) {
				editor.AppendHistory(line)
				fmt.Fprintln(log, line)
			}
			p.enter(line)
		}
	}
	return nil
}

// enter takes a typed line, of which an empty one ends a block.
func (p *Prompt) enter(line string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if line == "" && !p.pending.midLine() {
		p.flush(ctx)
	} else {
		p.feed(ctx, line)
	}
}

// openHistory loads the history, and returns the file to append to, so that prompts side
// by side lose none of each other's lines. It is nil, and drops what is written, if there
// is no such file: the prompt works without.
func openHistory(path string, editor *liner.State) *os.File {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil
	}
	if readHistory(f, editor.AppendHistory) > 2*liner.HistoryLimit && f.Truncate(0) == nil {
		_, _ = editor.WriteHistory(f)
	}
	return f
}

// readHistory returns the number of lines. The editor's own reader stops for good at a line that
// is long, or is not UTF-8.
func readHistory(r io.Reader, remember func(line string)) (n int) {
	const most = 64 << 20
	text, _ := io.ReadAll(io.LimitReader(r, most)) // what was read is of use
	for line := range strings.Lines(string(text)) {
		if n++; utf8.ValidString(line) {
			remember(strings.TrimRight(line, "\r\n"))
		}
	}
	return n
}
