/** Where a PRD task keeps what. The first six are PRDBench's names. */
export const SOURCE = 'src';
export const PRD_NAME = 'PRD.md';
export const PRD = `${SOURCE}/${PRD_NAME}`;
export const EVALUATION = 'evaluation';
export const PLAN_NAME = 'detailed_test_plan.json';
export const PLAN = `${EVALUATION}/${PLAN_NAME}`;
/** A solution's files, as they would lie in the workspace. */
export const GOLD = 'gold';
/** The comments and the runs of `pawl init --from-prd`. They hold the solution too. */
export const DRAFT = '.draft';

/** Develop, then debug. */
export const PRD_ROUNDS = 2;

/** What running a project leaves, which is no part of it. */
export const BY_PRODUCTS = ['__pycache__/', '.pytest_cache/', '.DS_Store'];

/** `evaluation/` is stored apart, so that a run can be regraded by a mended one. The rest the agent must not see. */
export const APART_FROM_BASE = [EVALUATION, GOLD, DRAFT, 'runs', '.DS_Store'];
