package rank

// A weight is given for a description and for a topic.
type weight struct{ narrow, broad float32 }

func blend(w weight, breadth float32) float32 { return w.narrow + (w.broad-w.narrow)*breadth }

var table = [signals]weight{
	sCos: {7, 7}, sBM: {1.5, 1.5}, sPresent: {3, 3}, sExact: {8, 8}, sMention: {2, 2}, sFileCos: {1.5, 1.5}, sFileBM: {1.5, 1.5},
	sCallable: {2.5, 1}, sHeading: {-4, -4}, sTest: {-6, -6}, sAside: {-4, -4}, sGenerated: {-3, -3}, sSize: {3, 3},
}

var crowding = weight{0, 2}

// evenScore is the score that is reported as one half.
const evenScore = 14

func weigh(breadth float32) (weights [signals]float32) {
	for i, w := range table {
		weights[i] = blend(w, breadth)
	}
	return weights
}
