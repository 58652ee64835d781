export const STOP_WORDS = new Set(
  `a an the this that these those it its is are was were be been am do does did to of in on at by for from with
   into onto as and or but if so than then there here i we you your our us their them he she they what how when
   why can could would should will may might please want need like some any about still something else other
   another has have had just up down out now very really too also not no anything nothing whether because
   either such via per actually maybe ever yet don doesn didn isn m re ve ll d s t`.split(/\s+/),
);
