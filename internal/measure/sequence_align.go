package measure

// Progressive multiple alignment of cycles, by longest common subsequence. Each cycle is a word whose letters are
// what the signals show. Letters that line up are one step, so steps that show the same are told apart by their
// place, and a letter that only some cycles have is an optional step.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
)

// A cycle is a sequence in the making.
type cycle struct {
	signals []*signal
	nodes   []*node
	// Of all the cycles in the log, so many conform: they keep to the nodes and their ways.
	all, conforming int
	jitter, glitch  int
	// saved is the bits that it saves, and branching those spent on which way it goes.
	saved, branching float64
}

// A node is a step in the making.
type node struct {
	shows string
	stays []float64 // the rows of each
	ways  map[*node]int
}

// rare reports whether what happened so often in so many cycles is better taken for a fault than for a branch.
func rare(times, cycles int) bool { return times <= 1 || times <= 4 && 100*times <= 3*cycles }

// align returns the cycle of some signals that begins when the first takes a value, or nil if there is none.
func align(signals []*signal, start byte) *cycle {
	c := &cycle{signals: signals}
	words := cut(c.withoutJitter(c.withoutGlitches(viewsOf(signals))), start)
	c.all = len(words)
	paths := c.alignWords(words)
	if paths == nil {
		return nil
	}
	c.keepCommon(words, paths)
	if len(c.nodes) > mostSteps || 10*c.conforming < 7*c.all {
		return nil
	}
	c.price()
	return c
}

// cut returns the whole cycles among some views.
func cut(views []view, start byte) (words [][]view) {
	from := -1
	for i := 1; i < len(views); i++ {
		if views[i].shows[0] == start && views[i-1].shows[0] != start {
			if from >= 0 {
				words = append(words, views[from:i])
			}
			from = i
		}
	}
	return words
}

// alignWords makes the nodes, from the commonest word on, and returns each word's path through them.
// A word that there was no room for has none.
func (c *cycle) alignWords(words [][]view) (paths [][]*node) {
	const mostAligned = 128
	alike := map[string][]int{}
	for i, word := range words {
		var spelling strings.Builder
		for _, v := range word {
			spelling.WriteString(v.shows)
		}
		alike[spelling.String()] = append(alike[spelling.String()], i)
	}
	groups := slices.SortedFunc(maps.Values(alike), func(a, b []int) int { return cmp.Or(len(b)-len(a), a[0]-b[0]) })
	if len(words) < fewestCycles {
		return nil
	}
	paths = make([][]*node, len(words))
	for _, group := range groups[:min(len(groups), mostAligned)] {
		if word := words[group[0]]; len(word) <= mostSteps && len(c.nodes) <= 2*mostSteps {
			path := c.merge(word)
			for _, i := range group {
				paths[i] = path
			}
		}
	}
	return paths
}

// merge lines a word up with the nodes, and adds a node for each letter that is left over.
func (c *cycle) merge(word []view) (path []*node) {
	var merged []*node
	j := 0
	for i, place := range lists.Common(len(word), len(c.nodes), func(i, j int) bool { return word[i].shows == c.nodes[j].shows }) {
		if place < 0 {
			merged = append(merged, &node{shows: word[i].shows, ways: map[*node]int{}})
		} else {
			merged, j = append(merged, c.nodes[j:place+1]...), place+1
		}
		path = append(path, merged[len(merged)-1])
	}
	c.nodes = append(merged, c.nodes[j:]...)
	return path
}

// keepCommon gives the nodes the stays and the ways of the cycles that take no rare way, and drops those that have none.
func (c *cycle) keepCommon(words [][]view, paths [][]*node) {
	waysOf := func(i int) (ways [][2]*node) {
		for k := 1; k < len(paths[i]); k++ {
			ways = append(ways, [2]*node{paths[i][k-1], paths[i][k]})
		}
		if paths[i] != nil && i+1 < len(paths) && paths[i+1] != nil {
			ways = append(ways, [2]*node{paths[i][len(paths[i])-1], paths[i+1][0]})
		}
		return ways
	}
	taken := map[[2]*node]int{}
	for i := range paths {
		for _, way := range waysOf(i) {
			taken[way]++
		}
	}
	for i, path := range paths {
		ways := waysOf(i)
		if path == nil || slices.ContainsFunc(ways, func(way [2]*node) bool { return rare(taken[way], c.all) }) {
			continue
		}
		c.conforming++
		for k, n := range path {
			n.stays = append(n.stays, float64(words[i][k].rows))
		}
		for _, way := range ways {
			way[0].ways[way[1]]++
		}
	}
	c.nodes = lists.Keep(c.nodes, func(n *node) bool { return len(n.stays) > 0 })
}

// price works out the bits. A node pays for when it is left, as a signal on its own does, and for where to.
func (c *cycle) price() {
	const naming = 10 // bits for a node, besides one for each signal
	for _, n := range c.nodes {
		rows := 0
		for _, stay := range n.stays {
			rows += int(stay)
		}
		c.saved -= mdl.Entropy(len(n.stays), rows-len(n.stays)) + float64(naming+len(c.signals))
		for _, next := range c.nodes {
			if times := float64(n.ways[next]); times > 0 {
				c.branching += times * math.Log2(float64(len(n.stays))/times)
				for _, i := range switched(n.shows, next.shows) {
					c.saved += times * c.signals[i].bits
				}
			}
		}
	}
	c.saved -= c.branching
}

// inherited counts the nodes that may begin with a switch of some signal other than the last.
func (c *cycle) inherited() (count int) {
	older := len(c.signals) - 1
	for _, n := range c.nodes {
		count += numeric.Count(slices.ContainsFunc(c.nodes, func(from *node) bool { return from.ways[n] > 0 && from.shows[:older] != n.shows[:older] }))
	}
	return count
}

// stands reports whether a cycle is a machine's: it seldom has a choice of ways, and has more steps in every
// round than a switch has with its follower, such as a heater and its fan.
func (c *cycle) stands() bool {
	const mostBranching = 0.3 // bits a step
	always, visits := 0, 0
	for _, n := range c.nodes {
		always += numeric.Count(10*len(n.stays) >= 9*c.conforming)
		visits += len(n.stays)
	}
	usual := math.Round(float64(visits) / float64(c.conforming))
	return c.saved > 0 && c.branching <= mostBranching*float64(visits) && always >= 3 && (usual > 4 || usual == 4 && len(c.signals) != 2)
}

// sequence returns the cycle as a sequence that can be followed, in rows. Its first step is the one whose length varies
// most, which is where a machine waits.
func (c *cycle) sequence(columns []feature.Column) Sequence {
	q := Sequence{Period: 1, Cycles: c.all, Exceptions: c.all - c.conforming, Jitter: c.jitter + 1, Glitch: c.glitch}
	order := make([]int, len(c.signals))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return c.signals[a].column - c.signals[b].column })
	for _, i := range order {
		q.Signals = append(q.Signals, c.signals[i].column)
	}
	wait := func(n *node) float64 {
		stays := sortedKnown(n.stays)
		return (quantile(stays, 0.9) - quantile(stays, 0.1)) / math.Sqrt(quantile(stays, 0.5)) * float64(numeric.Count(10*len(stays) >= 9*c.conforming))
	}
	nodes := c.from(slices.MaxFunc(c.nodes, func(a, b *node) int { return cmp.Compare(wait(a), wait(b)) }))
	for from, n := range nodes {
		step := Step{Usual: median(n.stays)}
		for _, i := range order {
			step.Shows = append(step.Shows, columns[c.signals[i].column].Values[n.shows[i]])
		}
		q.Steps = append(q.Steps, step)
		for to, next := range nodes {
			if n.ways[next] > 0 || next.flickers(n, c.conforming) || n.shows != next.shows && slices.ContainsFunc(nodes, func(m *node) bool { return m.missable(n, next) }) {
				q.Switches = append(q.Switches, Switch{From: float64(from + 1), To: float64(to + 1)})
			}
		}
	}
	return q
}

// from returns the nodes that one leads to in reverse postorder, which keeps each branch together.
func (c *cycle) from(first *node) (nodes []*node) {
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		seen[n] = true
		for _, next := range slices.Backward(c.nodes) {
			if n.ways[next] > 0 && !seen[next] {
				visit(next)
			}
		}
		nodes = append(nodes, n)
	}
	visit(first)
	slices.Reverse(nodes)
	return nodes
}

// flickers reports whether a node is one signal's brief lapse, in some of so many cycles, just before another node.
// It may then as well come during that one.
func (n *node) flickers(next *node, cycles int) bool {
	return n.ways[next] > 0 && 10*len(n.stays) < 9*cycles && median(n.stays) < brief && len(switched(n.shows, next.shows)) == 1
}

// missable reports whether a node on the way between two others may fall between two rows, and leave no trace.
func (n *node) missable(from, to *node) bool {
	return from.ways[n] > 0 && n.ways[to] > 0 && slices.Min(n.stays) == 1 && between(from.shows, n.shows, to.shows)
}
