package measure

// Allowed appends to an empty list, by column, what the tightest of a measurement's envelopes allows at the row in hand, or NaN.
// It is for after [Watcher.Check], so that no envelope goes by a value that was blamed.
func (w *Watcher) Allowed(f *Follower, allowed []Span) []Span {
	for range w.laws.Columns {
		allowed = append(allowed, Span{missing, missing})
	}
	for i := range w.laws.Invariants {
		law := &w.laws.Invariants[i]
		r := leafAt(law.Tree, &f.Series, f.Row())
		if r == nil || r.Support == 0 || r.Over.Rows == 0 {
			continue
		}
		span := w.limits(law.Column, r, w.usual).widened(w.slackOf(law, r)).shifted(r.At(&f.Series, f.Row()))
		if known(span.Low) && !(allowed[law.Column].width() <= span.width()) {
			allowed[law.Column] = span
		}
	}
	return allowed
}
