package mealy

import "slices"

// Distinguish returns a shortest sequence of actions that tells two machines apart, or nil if they
// are equivalent. At its last action the outputs differ, or only one machine has a transition.
func Distinguish(a, b Machine) []string {
	type pair struct{ a, b int }
	type arrival struct {
		from   pair
		action string
	}
	start := pair{a.Start, b.Start}
	reached := map[pair]arrival{start: {}}
	for queue := []pair{start}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		for _, action := range actionsOf(a.States[here.a], b.States[here.b]) {
			ta, inA := a.States[here.a][action]
			tb, inB := b.States[here.b][action]
			if inA != inB || ta.Output != tb.Output {
				sequence := []string{action}
				for ; here != start; here = reached[here].from {
					sequence = append(sequence, reached[here].action)
				}
				slices.Reverse(sequence)
				return sequence
			}
			next := pair{ta.Next, tb.Next}
			if _, ok := reached[next]; !ok {
				reached[next] = arrival{here, action}
				queue = append(queue, next)
			}
		}
	}
	return nil
}
