package policysearch

import "math"

// A circle is two sensors that show the cosine and the sine of an angle. Their changes are fitted apart,
// so a rollout would drift off it, to states unlike any real one.
type circle struct {
	cosine, sine int
	radius       float64
}

// findCircles returns the pairs of measurements whose squares always have the same sum.
func findCircles(sensors []scale, moves []*move) (circles []circle) {
	const tolerance, wide = 1e-3, 0.01 // shares of the radius
	for cosine := range sensors {
		for sine := range cosine {
			c := circle{cosine, sine, math.Hypot(moves[0].after[cosine], moves[0].after[sine])}
			on := sensors[cosine].levels == nil && sensors[sine].levels == nil && min(sensors[cosine].width(), sensors[sine].width()) > wide*c.radius
			for i := 0; on && i < len(moves); i++ {
				on = math.Abs(math.Hypot(moves[i].after[cosine], moves[i].after[sine])-c.radius) < tolerance*c.radius
			}
			if on {
				circles = append(circles, c)
			}
		}
	}
	return circles
}

// project brings a state to the nearest point of the circle.
func (c circle) project(s state) {
	if radius := math.Sqrt(float64(s[c.cosine]*s[c.cosine]) + float64(s[c.sine]*s[c.sine])); radius > 0 {
		s[c.cosine] *= c.radius / radius
		s[c.sine] *= c.radius / radius
	}
}
