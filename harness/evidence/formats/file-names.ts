export const GATE_FILE = 'gate.json';
export const COMPARISON_FILE = 'comparison.json';
export const REPORT_FILE = 'report.html';
export const COMPARED_FOLDERS = ['before', 'after'];

/** Tells a report from another page of that name. */
export const REPORT_MARK = '<meta name="generator" content="Lockstep">';
