package home

const userStateDir = ".local/state"
