package hidden

// Rarity estimates the share of an output's steps at which its rule, or the update of an element that
// it reads, rests on a situation that was met only once or twice.
func (r *Decoding) Rarity(output int) float64 {
	tree, visits := r.Theory.Outputs[output].Tree, map[uint64]int{}
	for _, row := range r.Rows {
		visits[r.situation(tree, int(row), 0)]++
	}
	rare := 0
	for _, n := range visits {
		if n <= 2 {
			rare += n
		}
	}
	share := float64(rare) / float64(max(len(r.Rows), 1))
	for _, k := range r.Theory.reads(tree) {
		share = max(share, r.Theory.Elements[k].Slip)
	}
	return share
}
