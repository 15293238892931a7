package speed

const maxrssUnit = 1

func resetPeak() {}
