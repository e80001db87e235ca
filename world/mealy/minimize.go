package mealy

import "fmt"

// Minimize returns the smallest machine that [Distinguish] cannot tell from m. Its states are
// numbered breadth first from the start, so equivalent machines minimize to equal values.
func (m Machine) Minimize() Machine {
	class := m.classes()
	var minimal Machine
	number := map[int]int{class[m.Start]: 0}
	representatives := []int{m.Start}
	for i := 0; i < len(representatives); i++ {
		old, merged := m.States[representatives[i]], State{}
		for _, action := range actionsOf(old) {
			t := old[action]
			if _, ok := number[class[t.Next]]; !ok {
				number[class[t.Next]] = len(representatives)
				representatives = append(representatives, t.Next)
			}
			merged[action] = Transition{t.Output, number[class[t.Next]]}
		}
		minimal.States = append(minimal.States, merged)
	}
	return minimal
}

// classes gives equivalent states the same number, by Moore's refinement: all begin in one class,
// and two stay together while they agree, for every action, on the output and the next class.
func (m Machine) classes() []int {
	actions := m.Actions()
	class, count := make([]int, len(m.States)), 1
	for {
		refined, numbers := make([]int, len(m.States)), map[string]int{}
		for i, state := range m.States {
			var behaviour []byte
			for a, action := range actions {
				if t, ok := state[action]; ok {
					behaviour = fmt.Appendf(behaviour, "%d %q %d;", a, t.Output, class[t.Next])
				}
			}
			if _, ok := numbers[string(behaviour)]; !ok {
				numbers[string(behaviour)] = len(numbers)
			}
			refined[i] = numbers[string(behaviour)]
		}
		if len(numbers) == count {
			return class
		}
		class, count = refined, len(numbers)
	}
}
