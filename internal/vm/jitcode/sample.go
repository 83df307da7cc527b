package jitcode

import "slices"

// IsCanceled reports whether Poll may stop the machine.
func (m *Machine) IsCanceled() bool {
	return m.canceled.Load() && (m.ctx != nil && m.ctx.Err() != nil || m.interrupt.Load() != nil)
}

// Caller returns the code of the frame below f, or nil.
func (m *Machine) Caller(f *Frame) *Code {
	if f.depth == 0 {
		return nil
	}
	return m.frames[f.depth-1].Code
}

// Sampler returns a function by which another goroutine can see where the running calls are, the
// innermost first. It reads single words without a lock, so what it yields may be a little off.
func (m *Machine) Sampler() func(yield func(*Code, Pos) bool) {
	const marks = 64 // frames of inlined calls may pass the limit
	m.frames = slices.Grow(m.frames, m.Room()+marks)
	return sampler{m, m.frames[:cap(m.frames)]}.sample
}

type sampler struct {
	m      *Machine
	frames []*Frame
}

//go:norace
func (s sampler) sample(yield func(*Code, Pos) bool) {
	for depth := min(s.m.depth, len(s.frames)) - 1; depth >= 0; depth-- {
		if f := s.frames[depth]; f != nil {
			if code, pc := f.Code, f.PC; code != nil && uint(pc) < uint(len(code.Instrs)) && !yield(code, code.Instrs[pc].Pos) {
				return
			}
		}
	}
}

// IsQuiet reports whether Poll has nothing to do.
func (m *Machine) IsQuiet() bool { return !m.canceled.Load() }
