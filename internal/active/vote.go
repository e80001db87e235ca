package active

// A MajorityVote stands between a learner and a system that now and then gives a wrong output. Before it
// lets through a step that the learner does not expect, it has the episode repeated until that step has given
// the same output twice, or the expected one.
type MajorityVote struct {
	*Learner
	episode []Step       // as let through
	done    int          // how much of it the system has done again
	votes   map[Step]int // on the step after it; nil unless that is in dispute
	action  int          // in dispute

	repeated, differed float64 // steps
}

// Begin starts an episode, or a repeat of one.
func (v *MajorityVote) Begin() {
	v.done = 0
	if v.votes == nil {
		v.episode = v.episode[:0]
		v.Learner.Begin()
	}
}

// Cut says that the system has cut the episode short. A repeat that is cut short ends the dispute.
func (v *MajorityVote) Cut() {
	if v.votes == nil {
		v.Learner.Cut()
	} else if v.done <= len(v.episode) {
		v.votes = nil
	}
}

// Next returns the action to take, or [Reset].
func (v *MajorityVote) Next() int {
	switch {
	case v.votes == nil:
		return v.Learner.Next()
	case v.done < len(v.episode):
		return v.episode[v.done].Action
	case v.done == len(v.episode):
		return v.action
	}
	return Reset
}

// expects returns what an action should give next: what the machine says or, failing that, what the state's nearest state gives.
func (v *MajorityVote) expects(action int) event {
	if v.inLSharp() {
		return v.lsharp.expects(action)
	}
	v.refresh()
	c := v.at(v.walk.state, action)
	if e := v.cells[c].event; e != unknown {
		return e
	}
	return v.nearest(c).event
}

// See gives the vote a step.
func (v *MajorityVote) See(step Step) error {
	v.done++
	if v.done <= len(v.episode) {
		const mostNoise, allowance = 0.05, 3 // more than that is chance in the system's own workings
		v.repeated++
		if step != v.episode[v.done-1] {
			v.differed++
		}
		if step.Ends || v.differed > allowance+mostNoise*v.repeated {
			return ErrContradicted
		}
		return nil
	}
	if e := v.expects(step.Action); e != unknown && step == v.events.step(e) || v.votes[step] > 0 {
		const long = 6 // steps: the next dispute would have to repeat them all
		dear := v.votes != nil && len(v.episode) >= long
		v.episode = append(v.episode, step)
		v.votes = nil
		err := v.Learner.See(step)
		if dear && !v.inLSharp() {
			v.plan = []int{Reset}
		}
		return err
	}
	const mostOutputs = 4 // beyond which the step is left to chance
	if v.votes == nil {
		v.votes, v.action = map[Step]int{}, step.Action
	}
	v.votes[step]++
	if len(v.votes) > mostOutputs {
		return ErrContradicted
	}
	return nil
}
