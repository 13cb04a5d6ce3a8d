// Steps, fills and arguments each come in kinds. Every stage has a module for each kind, and gathers them
// in a record that is typed from the union of the kinds, so a stage that forgets one does not compile.

/** The member of a union that is of this kind. */
export type OfKind<Union extends { kind: string }, Kind> = Extract<Union, { kind: Kind }>;
