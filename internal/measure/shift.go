package measure

// A reading that jumps and stays there upsets its controls for as long as it is off, and jumps again
// when it is mended. All of that is one fault.

import "math"

// A shift is a measurement's jump, which may or may not last.
type shift struct {
	column     int
	next, jump float64 // where it would be at the next row if it stayed off, and by how much it is
	left       int     // rows for which it is still borne in mind
}

const longestShift = 120 // rows

// Shifted returns the column whose reading a watcher has lately found to jump, and not yet to jump back, or -1.
func (f *Follower) Shifted() int {
	if f.shift.left == 0 {
		return -1
	}
	return f.shift.column
}

// noteJump is told each value that is blamed for a jump, before that is taken to be missing. It reports
// whether the jump undoes an earlier one.
func (f *Follower) noteJump(b Breach) (back bool) {
	s, x := &f.shift, f.Value(b.Column)
	jump := x - b.Expected.middle()
	if f.Shifted() == b.Column && math.Abs(jump+s.jump) < math.Abs(s.jump)/2 {
		s.left = 1
		clear(f.drifts)
		return true
	}
	ongoing := f.Shifted() == b.Column && f.blamedLately(b.Column)
	if !ongoing && !b.Tightened && known(jump) {
		*s = shift{b.Column, x + b.Expected.middle() - f.Last(b.Column), jump, longestShift}
	}
	return false
}

// ageShift is called at each row. A reading that is back by the next was only a spike.
func (f *Follower) ageShift() {
	s := &f.shift
	if s.left == longestShift && !((f.Value(s.column)-s.next)/s.jump > -0.5) {
		s.left = 0
	}
	s.left = max(s.left-1, 0)
}
