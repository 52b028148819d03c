const FAMILIES = `
  become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
  catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank drive/drove/driven
  eat/ate/eaten feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten
  get/got/gotten give/gave/given go/went/gone grow/grew/grown hear/heard hold/held keep/kept
  know/knew/known lose/lost make/made meet/met pay/paid ride/rode/ridden run/ran say/said
  see/saw/seen sell/sold send/sent sing/sang/sung sleep/slept speak/spoke/spoken spend/spent
  swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown
  wear/wore/worn win/won write/wrote/written child/children person/people woman/women man/men`;

/** English forms that a stemmer cannot trace: "what did I buy" should find "I bought". */
export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  FAMILIES.trim()
    .split(/\s+/)
    .flatMap((family) => {
      const [base = '', ...forms] = family.split('/');
      return forms.map((form) => [form, base] as const);
    }),
);
