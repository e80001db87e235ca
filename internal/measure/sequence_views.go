package measure

// What some signals show together, debounced: without glitches, and without the rows between switches that
// belong together.

import "slices"

// A view is some rows at which no signal switches. It shows a byte for each signal.
type view struct {
	shows string
	rows  int
}

// viewsOf returns those of some signals, up to the last switch.
func viewsOf(signals []*signal) (views []view) {
	type change struct {
		row        int32
		signal, to byte
	}
	var changes []change
	shows := make([]byte, len(signals))
	for i, g := range signals {
		shows[i] = g.to[0]
		for k, row := range g.rows {
			changes = append(changes, change{row, byte(i), g.to[k]})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return int(a.row - b.row) })
	for k, c := range changes[:len(changes)-1] {
		shows[c.signal] = c.to
		if rows := int(changes[k+1].row - c.row); rows > 0 {
			views = append(views, view{string(shows), rows})
		}
	}
	return views
}

// switched returns the places of the signals that differ between two views.
func switched(from, to string) (places []int) {
	for i := range len(from) {
		if from[i] != to[i] {
			places = append(places, i)
		}
	}
	return places
}

// between reports whether each signal of a view is as in the one before or the one after.
func between(before, shows, after string) bool {
	return !slices.ContainsFunc(switched(before, shows), func(i int) bool { return shows[i] != after[i] })
}

// withoutGlitches drops the brief views that seldom interrupt the one around them, or otherwise last far longer.
func (c *cycle) withoutGlitches(views []view) (kept []view) {
	const seldom = 10                                             // once in so many
	seen, followed := map[string]int{}, map[[2]string][]float64{} // the rows of the second view
	for i := 1; i < len(views); i++ {
		seen[views[i-1].shows]++
		pair := [2]string{views[i-1].shows, views[i].shows}
		followed[pair] = append(followed[pair], float64(views[i].rows))
	}
	for _, rows := range followed {
		slices.Sort(rows)
	}
	isGlitch := func(around string, v view) bool {
		like := followed[[2]string{around, v.shows}]
		return v.rows < brief && (seldom*len(like) <= seen[around] || float64(2*v.rows) < quantile(like, 0.1))
	}
	var glitches []int
	for i := 0; i < len(views); i++ {
		v := views[i]
		if i == 0 || i+1 == len(views) || views[i-1].shows != views[i+1].shows || !isGlitch(views[i-1].shows, v) {
			kept = append(kept, v)
			continue
		}
		glitches = append(glitches, v.rows)
		kept[len(kept)-1].rows += v.rows + views[i+1].rows
		i++
	}
	if !rare(len(glitches), len(views)/max(len(seen), 1)) {
		c.glitch = slices.Max(glitches)
	}
	return kept
}

// withoutJitter drops the brief views between two switches that at other times come together, or in the other order.
func (c *cycle) withoutJitter(views []view) (kept []view) {
	const seldom = 20 // once in so many
	type change struct{ signal, to byte }
	changesAt := func(i int) (changes []change) {
		for _, signal := range switched(views[i-1].shows, views[i].shows) {
			changes = append(changes, change{byte(signal), views[i].shows[signal]})
		}
		return changes
	}
	notAfter := map[[2]change]int{} // how often the first came with the second, or just before it
	for i := 1; i < len(views); i++ {
		for j, rows := i, 0; j < len(views) && rows <= brief; j++ {
			for _, a := range changesAt(i) {
				for _, b := range changesAt(j) {
					notAfter[[2]change{a, b}]++
				}
			}
			rows += views[j].rows
		}
	}
	unordered := func(i int) bool {
		return slices.ContainsFunc(changesAt(i), func(a change) bool {
			return slices.ContainsFunc(changesAt(i+1), func(b change) bool {
				return seldom*notAfter[[2]change{b, a}] >= notAfter[[2]change{a, b}]
			})
		})
	}
	apart := 0
	for i, v := range views {
		if i == 0 || i+1 == len(views) || apart+v.rows > brief || !between(views[i-1].shows, v.shows, views[i+1].shows) || !unordered(i) {
			apart = 0
			if len(kept) == 0 || kept[len(kept)-1].shows != v.shows {
				kept = append(kept, view{shows: v.shows})
			}
		} else {
			apart += v.rows
			c.jitter = max(c.jitter, apart)
		}
		kept[len(kept)-1].rows += v.rows
	}
	return kept
}
