package active

// A long episode that ends in a surprise can be explained in many wrong ways. So before the machine is repaired,
// ever longer suffixes of it are tried after the access sequences of their states, until one surprises too.

// A shortening is such a search.
type shortening struct {
	path   []int // the cells of the episode
	length int   // of the last suffix that was tried
}

// next returns the next test, or nil if that would be little shorter than the episode.
func (s *shortening) next(m machine) []int {
	s.length += 1 + s.length/2
	if s.length >= len(s.path) {
		return nil
	}
	suffix := s.path[len(s.path)-s.length:]
	test := append([]int{Reset}, m.access(m.owner(suffix[0]))...)
	for _, c := range suffix {
		test = append(test, c%m.actions)
	}
	if 4*len(test) > 3*len(s.path) {
		return nil
	}
	return test
}
