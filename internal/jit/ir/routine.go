package ir

// A Routine is the work of a Call that touches nothing but Elements: a kernel, or a
// function in Go. The trace puts its arguments in Block and finds its results there, so
// the Call has neither Args nor State, and Go goes straight on after it.
//
// A back end may instead jump to a kernel's Code, as exec.Code.Call would enter it but
// with the address at which to go on as a fourth argument. It then skips a kernel that
// has no elements, and takes rows × columns × Cost + CallCost from the budget. If that
// leaves less than nothing, it takes the exit.
type Routine struct {
	Block   []uint64
	Code    uintptr // 0 unless it is a native kernel
	Cost    int     // of an element, in hundredths of a nanosecond
	Scratch uintptr // the kernel's, with the words of ScratchHeader before it
}

// The words of a kernel's Block. Its Args follow.
const (
	RowsWord = iota
	ColsWord
	StatusWord // gains the bits of each run
	FirstArgWord
)

// CallCost is the least that a run of a kernel takes from the budget.
const CallCost = 1000

// The bytes before a Routine's Scratch.
const (
	BudgetOffset  = -8  // the time left before Go must be given a turn, in the unit of Cost
	FrameOffset   = -16 // the frame of the trace that waits for the kernel
	ScratchHeader = 16
)
