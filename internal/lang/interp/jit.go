package interp

import (
	"errors"
	"slices"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/rules"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// JITMode says when loops are traced. It is a flag.Value.
type JITMode int

// The modes.
const (
	JITOn    JITMode = iota // once they are hot
	JITOff                  // never
	JITForce                // after two turns, to test the tracer
)

var jitModes = []string{"on", "off", "force"}

func (m JITMode) String() string { return jitModes[m] }

// Type names the values in a command's help.
func (JITMode) Type() string { return "on|off|force" }

// Set chooses a mode by its name.
func (m *JITMode) Set(name string) error {
	i := slices.Index(jitModes, name)
	if i < 0 {
		return errors.New("the mode must be on, off or force")
	}
	*m = JITMode(i)
	return nil
}

// install gives a machine that runs scripts the tracer that the mode asks for.
func (m JITMode) install(machine *jitcode.Machine, explain func(string)) {
	options := tracer.Options{Explain: explain, Runtime: rules.New(machine), Allocated: host.StateOf(machine).Env.Recycler.Issued}
	if m == JITForce {
		options.Threshold, options.Verify = 2, true
	}
	if m != JITOff {
		tracer.New(machine, options)
	}
}

// JITStats returns what the tracer has done in the session so far.
func (s *Session) JITStats() tracer.Stats {
	if t, ok := s.machine.Tracer.(*tracer.Tracer); ok {
		return t.Stats
	}
	return tracer.Stats{}
}
