package interp

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

const (
	samplePeriod = 500 * time.Microsecond
	// A report lists at most so many lines, loops, and pauses of a loop.
	maxProfileRows = 15
)

// A profiler samples the line that a session is running.
type profiler struct {
	session *Session
	traces  *tracer.Profile // nil without a tracer
	lines   map[tracer.Line]time.Duration
	start   time.Time
}

// Profile starts to profile the session. The function that it returns stops that, and writes
// a report. Neither may be called while a program runs.
func (s *Session) Profile() (report func(io.Writer)) {
	p := &profiler{session: s, lines: map[tracer.Line]time.Duration{}, start: time.Now()}
	if t, ok := s.machine.Tracer.(*tracer.Tracer); ok {
		p.traces = t.StartProfile(value.TypeName)
	}
	stack, ticker, stop := s.machine.Sampler(), time.NewTicker(samplePeriod), make(chan struct{})
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for last := p.start; ; {
			select {
			case <-stop:
				return
			case <-ticker.C:
			}
			length := time.Since(last)
			if last = last.Add(length); p.traces != nil && p.traces.Sample(length) {
				continue
			}
			for code, pos := range stack {
				p.lines[tracer.Line{File: code.File, Number: int(pos.Line)}] += length
				break
			}
		}
	})
	return func(w io.Writer) {
		close(stop)
		ticker.Stop()
		sampling.Wait()
		p.writeLines(w)
		p.writeLoops(w)
	}
}

func (p *profiler) writeLines(w io.Writer) {
	total, compiled, inCompiled := time.Since(p.start), map[tracer.Line]time.Duration{}, time.Duration(0)
	if p.traces != nil {
		compiled = p.traces.Compiled()
	}
	for line, took := range compiled {
		p.lines[line] += took
		inCompiled += took
	}
	percent := func(part, whole time.Duration) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	fmt.Fprintf(w, "%.3f s: %.0f%% in compiled code, %.0f%% compiling\n\n  time  compiled  line\n",
		total.Seconds(), percent(inCompiled, total), percent(p.session.JITStats().Compiling, total))
	lines := slices.SortedFunc(maps.Keys(p.lines), func(a, b tracer.Line) int { return cmp.Or(cmp.Compare(p.lines[b], p.lines[a]), a.Number-b.Number) })
	rest := 100.0
	for _, line := range lines[:min(len(lines), maxProfileRows)] {
		if share := percent(p.lines[line], total); share >= 0.5 {
			rest -= share
			text := strings.TrimSpace(syntax.Line(p.session.state.Sources[line.File], line.Number))
			fmt.Fprintf(w, "%5.1f%%  %7.0f%%  %s:%d  %.70s\n", share, percent(compiled[line], p.lines[line]), line.File, line.Number, text)
		}
	}
	if rest >= 0.5 {
		fmt.Fprintf(w, "%5.1f%%            compiling, and other lines\n", rest)
	}
}

func (p *profiler) writeLoops(w io.Writer) {
	if p.traces == nil {
		return
	}
	spots := p.traces.HotSpots()
	for _, spot := range spots[:min(len(spots), maxProfileRows)] {
		fmt.Fprintf(w, "\n%s: %s\n", spot.Name, describeSpot(spot))
		for _, pause := range spot.Pauses[:min(len(spot.Pauses), maxProfileRows)] {
			if pause.Times < max(10, spot.Turns/1000) {
				break
			}
			where, what := fmt.Sprint("line ", pause.Line.Number), "returns to the interpreter"
			if pause.Line.File != spot.Line.File {
				where = fmt.Sprintf("%s:%d", pause.Line.File, pause.Line.Number)
			}
			if pause.Call != "" {
				what = "calls " + pause.Call
			}
			fmt.Fprintf(w, "    %s %s %d times: %s\n", where, what, pause.Times, pause.Why)
		}
	}
}

func describeSpot(spot tracer.HotSpot) string {
	if spot.Refused != "" {
		return "not compiled: " + spot.Refused
	}
	text := "portable code"
	if spot.Native {
		text = "native code"
	}
	if spot.Vectorised {
		return text + ", vectorised"
	} else if spot.Turns > 0 {
		return fmt.Sprintf("%s, %d turns", text, spot.Turns)
	}
	return text
}
