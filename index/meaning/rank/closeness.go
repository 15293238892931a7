package rank

import "greppy/index/meaning/corpus"

// unknown stands for a signal whose vector is missing.
const unknown = -100

func (s *search) cosine(entry *corpus.Entry) (float32, bool) {
	v, ok := s.vector(entry)
	if !ok {
		return 0, false
	}
	return s.vectors.whole.Cosine(v), true
}

func (s *search) closenessOf(entry *corpus.Entry) float32 {
	if cosine, ok := s.cosine(entry); ok {
		return s.vectors.closeness(cosine)
	}
	return unknown
}

// measureVectors fills in the signals that come from the model.
func (s *search) measureVectors(pool []candidate) {
	m, members := s.vectors, map[int32]float32{}
	for i := range pool {
		c := &pool[i]
		v, file := &c.signals, &s.corpus.Files[c.file]
		v[closeness], v[titleCloseness], v[typical], v[inherited] = unknown, unknown, unknown, 0
		if vector, ok := s.vector(c.Entry); ok {
			v[closeness], v[titleCloseness], v[typical] = m.closeness(m.whole.Cosine(vector)), m.closeness(m.title.Cosine(vector)), 0
			for _, usual := range m.usual {
				v[typical] += m.closeness(vector.Cosine(usual)) / float32(len(m.usual))
			}
			if owner := &file.Entries[c.owner-file.First]; isDocumentedType(owner) {
				v[inherited] = max(0, s.closenessOf(owner)-v[closeness])
			}
		}
		if _, ok := members[c.file]; !ok {
			members[c.file] = s.meanCloseness(file)
		}
		v[fileCloseness], v[memberCloseness] = s.closenessOf(&file.Entries[0]), members[c.file]
	}
	for _, signal := range []signal{closeness, titleCloseness, typical, fileCloseness, memberCloseness} {
		estimateUnknown(pool, signal)
	}
}

// meanCloseness is that of a file's definitions.
func (s *search) meanCloseness(file *corpus.File) float32 {
	var count, sum float32
	for i := 1; i < len(file.Entries); i++ {
		if entry := &file.Entries[i]; !entry.Is(corpus.SharesPassage) {
			if closeness := s.closenessOf(entry); closeness != unknown {
				count, sum = count+1, sum+closeness
			}
		}
	}
	if count == 0 {
		return unknown
	}
	// A few neutral members keep one lucky definition from speaking for a tiny file.
	return sum / (count + 4)
}

// estimateUnknown gives a candidate without a vector what those with one have at its word score, by least squares.
func estimateUnknown(pool []candidate, signal signal) {
	var xs, ys spread
	var products float64
	for i := range pool {
		if v := &pool[i].signals; v[signal] != unknown {
			xs.add(v[wordLead], 1)
			ys.add(v[signal], 1)
			products += float64(v[wordLead] * v[signal])
		}
	}
	var meanX, meanY, slope float32
	if xs.count > 0 {
		var deviation float32
		meanX, deviation = xs.measure()
		meanY, _ = ys.measure()
		slope = max(0, (float32(products/xs.count)-meanX*meanY)/(deviation*deviation+0.01))
	}
	for i := range pool {
		if v := &pool[i].signals; v[signal] == unknown {
			v[signal] = meanY + slope*(v[wordLead]-meanX)
		}
	}
}
